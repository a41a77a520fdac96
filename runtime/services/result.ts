import { ToolError } from "../base/tool-error.js";
import type { ContentBlock } from "../definition/handler.js";
import type { RequestDefinition } from "../definition/service.js";
import { dropUndeclared } from "../guards/drop-undeclared.js";
import { fromOutside, Misfit } from "../guards/from-outside.js";
import { scrubValue } from "../guards/scrubber.js";
import { isSafeMethod } from "../policy/requests.js";
import type { Schema, Values } from "../schema/schema.js";
import { isValues, own } from "../schema/schema.js";
import { findMistakes } from "../schema/validator.js";
import { firstCodePoints } from "../text/code-points.js";
import type { ServiceReply } from "./reply.js";
import type { Service } from "./service.js";

const LONGEST_TEXT = 100_000;
const IMAGE = /^image\/(png|jpeg|gif|webp)$/;

/** The part of a reply at a dotted path. */
export function partAt(value: unknown, path: string | undefined): unknown {
  const step = (holder: unknown, name: string): unknown =>
    Array.isArray(holder) ? holder.at(Number(name)) : isValues(holder) ? own(holder, name) : undefined;
  return path === undefined ? value : path.split(".").reduce(step, value);
}

/** A reply cut down to a tool's output. `json` is all of it. */
export function resultOf(
  json: unknown,
  output: Schema,
  { pick: path, method }: RequestDefinition,
  service: Service,
): Values {
  const misfit = (what: string): ToolError => {
    const effect = isSafeMethod(method) ? "" : " The request itself succeeded, so do not repeat it.";
    return new ToolError(
      "unavailable",
      `The reply of the service ${service.name} does not fit the tool's output: ${service.scrub(what)}.${effect}`,
    );
  };
  const part = partAt(json, path);
  if (part === undefined) throw misfit(json === undefined ? "it is not JSON" : `it has no ${path}`);
  let result: Values;
  try {
    result = dropUndeclared(output, fromOutside(output, Array.isArray(part) ? { items: part } : (part ?? {}), ""));
  } catch (error) {
    throw error instanceof Misfit ? misfit(`${error.path || "the whole"} has another type`) : error;
  }
  const mistakes = findMistakes(output, result, "out");
  if (mistakes.length > 0) throw misfit(mistakes.join("; "));
  return service.scrubOwn ? (scrubValue(result, service.scrubOwn) as Values) : result;
}

/** The reply of a tool that declares no output. */
export function contentOf(reply: ServiceReply, { pick: path }: RequestDefinition, service: Service): ContentBlock[] {
  const { type, bytes, status } = reply;
  if (IMAGE.test(type)) return [{ type: "image", mimeType: type, data: service.scrub(bytes.toString("base64")) }];
  const part = path === undefined ? reply.text : partAt(reply.json, path);
  const whole = typeof part === "string" ? part : (JSON.stringify(part) ?? "");
  if (whole.includes("\0"))
    return [{ type: "text", text: `The reply is ${bytes.length} bytes that are neither text nor an image.` }];
  // A secret that begins before the cut must be seen whole.
  const text = service.scrub(firstCodePoints(whole, 2 * LONGEST_TEXT));
  const kept = firstCodePoints(text, LONGEST_TEXT);
  return [
    {
      type: "text",
      text: kept.length < text.length ? `${kept}\n[The rest is cut off.]` : text || `The service answered ${status}.`,
    },
  ];
}
