import { promisify } from "node:util";
import express from "express";
import { ToolError } from "../base/tool-error.js";
import type { Visit } from "../definition/console.js";
import { allowSlowBody } from "./body-deadline.js";
import type { Exchange } from "./exchange.js";

/** A million characters of three bytes each, percent-encoded, and the rest of their form. */
const LARGEST_FORM = 16 * 2 ** 20;
const SMALL_FORM = 65_536;

type Parser = ReturnType<typeof express.json>;
type Sender = "signedIn" | "anonymous";

const forms: Readonly<Record<Sender, Parser>> = {
  signedIn: express.urlencoded({ limit: LARGEST_FORM, parameterLimit: 10_000 }),
  anonymous: express.urlencoded({ limit: SMALL_FORM }),
};

/** The body as `parser` reads it, or as a parser of the mounting app already has. */
export async function readBody({ request, response }: Exchange, parser: Parser, sender?: Sender): Promise<unknown> {
  if (sender === "signedIn") allowSlowBody(request);
  await promisify(parser)(request, response);
  return request.body;
}

/** Keeps only plain texts, so that a name given twice cannot make a list where code expects a string. */
export function textsOf(values: unknown): Record<string, string> {
  const texts: Record<string, string> = Object.create(null);
  for (const [name, value] of Object.entries(values ?? {})) {
    if (typeof value !== "string") continue;
    if (value.includes("\0")) throw new ToolError("invalid_arguments", "The request could not be read.");
    // A browser sends every line break as CRLF.
    texts[name] = value.replaceAll("\r\n", "\n");
  }
  return texts;
}

export async function readForm(exchange: Exchange, sender: Sender): Promise<Visit["form"]> {
  return exchange.request.is("urlencoded") ? textsOf(await readBody(exchange, forms[sender], sender)) : {};
}

export async function readUpload(exchange: Exchange, limit: number): Promise<Pick<Visit, "form" | "files">> {
  const tooLarge = new ToolError(
    "invalid_arguments",
    `The file is over the limit of ${limit.toLocaleString("en")} bytes.`,
  );
  const parser = express.raw({ type: "multipart", limit: limit + SMALL_FORM });
  const body = await readBody(exchange, parser, "signedIn").catch((error) =>
    Promise.reject(error.status === 413 ? tooLarge : error),
  );
  const headers = { "Content-Type": exchange.request.get("Content-Type") ?? "" };
  const parts = await new Response(body as Buffer, { headers }).formData().catch(() => {
    throw new ToolError("invalid_arguments", "The request could not be read.");
  });
  const files: Record<string, Buffer> = Object.create(null);
  for (const [name, part] of parts) {
    if (typeof part === "string" || part.size === 0) continue;
    if (part.size > limit) throw tooLarge;
    files[name] = Buffer.from(await part.arrayBuffer());
  }
  return { form: textsOf(Object.fromEntries(parts)), files };
}
