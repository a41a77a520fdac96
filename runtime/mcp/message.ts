import type { RequestId } from "@modelcontextprotocol/server";
import type { Revision } from "../definition/catalogue.js";
import { isValues, pick, type Values } from "../schema/schema.js";
import type { TraceContext } from "../telemetry/spans.js";
import { shorten } from "../text/code-points.js";
import { CODES, DEEPEST, type ErrorReply, errorReply, nestsTooDeep } from "./json-rpc.js";
import { type Era, eraOf, has, inEra, META } from "./revisions.js";

const LARGEST_BATCH = 100;

/** A message that is well formed. Without an id it is a notification, or a response that nobody is waiting for. */
export interface Message {
  readonly id?: RequestId;
  readonly method: string;
  /** These two are empty where the client left them out or sent null. */
  readonly params: Values;
  readonly meta: Values;
  readonly era: Era;
}

export type McpRequest = Message & { readonly id: RequestId };

export const isRequest = (message: Message): message is McpRequest => message.id !== undefined;

/** Reads the JSON of one message. `versionHeader` is what an HTTP request says of its revision. */
export function readMessage(sent: unknown, versionHeader?: string): Message | ErrorReply {
  const invalid = (text: string): ErrorReply => errorReply(sent, CODES.invalidRequest, text);
  if (!isValues(sent) || sent.jsonrpc !== "2.0") return invalid('A message is an object with "jsonrpc": "2.0".');
  if (nestsTooDeep(sent)) return invalid(`The message nests more than ${DEEPEST} deep.`);
  const { id, method } = sent;
  if (method === undefined && ("result" in sent || "error" in sent)) {
    return { method: "", params: {}, meta: {}, era: "handshake" };
  }
  if (typeof method !== "string") return invalid("A message's method is a string.");
  if (id !== undefined && typeof id !== "string" && !Number.isInteger(id)) {
    return invalid("A request's id is a string or a whole number.");
  }
  const params = sent.params ?? {};
  const meta = isValues(params) ? (params._meta ?? {}) : undefined;
  if (!isValues(params) || !isValues(meta)) return invalid("A message's params, and their _meta, are objects.");
  // A handshake is where a client learns the revisions, so the header that it guessed is not held against it.
  const byHeader = method === "initialize" ? "handshake" : eraOf(versionHeader ?? "");
  const era = (meta[META.version] ?? undefined) === undefined ? byHeader : "stateless";
  return { id: id as RequestId | undefined, method, params, meta, era };
}

/** Refuses a message of an era in which the server has no revision. `code` is the transport's way to say so. */
export function refuseEra(message: Message, revisions: readonly Revision[], code: number): ErrorReply | undefined {
  if (inEra(revisions, message.era).length > 0) return undefined;
  // An error of the newer era would tell a probing client that this server is of that era, and it would not fall back.
  return message.era === "stateless"
    ? errorReply(message, code, `This server speaks ${revisions.join(", ")}. Begin with initialize.`)
    : unsupported(message, revisions, message.params.protocolVersion);
}

/** What a stateless request lacks of the things that a handshake would have said. */
export function refuseEnvelope(request: McpRequest): ErrorReply | undefined {
  const { era, meta } = request;
  if (era === "handshake") return undefined;
  if (typeof meta[META.version] === "string" && isValues(meta[META.capabilities])) return undefined;
  const needs = `${META.version} as a string and ${META.capabilities} as an object`;
  return errorReply(request, CODES.invalidParams, `From revision 2026-07-28 on, params._meta must have ${needs}.`);
}

export function refuseVersion(request: McpRequest, revisions: readonly Revision[]): ErrorReply | undefined {
  const named = request.meta[META.version];
  const isServed = request.era === "handshake" || (has(revisions, named) && eraOf(named) === "stateless");
  return isServed ? undefined : unsupported(request, revisions, named);
}

function unsupported(message: Message, revisions: readonly Revision[], requested: unknown): ErrorReply {
  const text = `Unsupported protocol version. This server speaks ${revisions.join(", ")}.`;
  return errorReply(message, CODES.unsupportedVersion, text, {
    // The same list as in `server/discover`: an older revision cannot be asked for in this way.
    supported: inEra(revisions, "stateless"),
    requested: typeof requested === "string" ? shorten(requested, 40) : "unknown",
  });
}

/** Why a list of messages cannot be answered as a batch, if it cannot. */
export function refuseBatch(messages: readonly unknown[], isAllowed: boolean): ErrorReply | undefined {
  if (isAllowed && messages.length > 0 && messages.length <= LARGEST_BATCH) return undefined;
  const rule = isAllowed
    ? `A batch has from 1 to ${LARGEST_BATCH} messages.`
    : "Only revision 2025-03-26 has batches. Send one message at a time.";
  return errorReply(undefined, CODES.invalidRequest, rule);
}

/** The trace that a message's `_meta` names. */
export function traceOf(params: unknown): TraceContext {
  return isValues(params) && isValues(params._meta) ? pick(params._meta, ["traceparent", "tracestate"]) : {};
}
