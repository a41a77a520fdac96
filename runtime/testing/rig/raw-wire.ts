import { setImmediate } from "node:timers/promises";
import type { Revision } from "../../definition/catalogue.js";
import type { Values } from "../../schema/schema.js";
import { hasHandshake } from "./channels.js";
import { CLIENT_INFO } from "./sdk-client.js";
import { type FrontEnd, ownFetch } from "./wires.js";

export interface RawReply {
  readonly id?: unknown;
  readonly result?: Values;
  readonly error?: { readonly code: number; readonly message: string };
}

export interface RawRequest extends Values {
  readonly method: string;
  readonly params: Values;
}

/** A request as a client of that revision writes it. */
export function request(revision: Revision, id: unknown, method: string, params: Values = {}): RawRequest {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  return { jsonrpc: "2.0", id, method, params: hasHandshake(revision) ? params : { ...params, _meta } };
}

export function headersFor(revision: Revision, token: string, { method, params }: RawRequest): Record<string, string> {
  return {
    authorization: `Bearer ${token}`,
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "mcp-protocol-version": revision,
    ...(!hasHandshake(revision) && { "mcp-method": method, ...(params.name ? { "mcp-name": `${params.name}` } : {}) }),
  };
}

export async function post(url: URL, init: RequestInit): Promise<{ status: number; replies: RawReply[] }> {
  const response = await ownFetch(url, { method: "POST", ...init });
  const text = await response.text();
  return { status: response.status, replies: text === "" ? [] : [JSON.parse(text)] };
}

/** Writes the chunks one by one, ends the input, and gives all that the front end wrote. */
export async function converse({ to, from, ended }: FrontEnd, ...chunks: (string | Buffer)[]): Promise<RawReply[]> {
  const output: Buffer[] = [];
  from.on("data", (chunk) => output.push(chunk));
  for (const chunk of chunks) {
    to.write(chunk);
    await setImmediate();
  }
  to.end();
  await ended;
  const lines = Buffer.concat(output).toString().split("\n");
  return lines.filter((line) => line !== "").map((line) => JSON.parse(line));
}
