import {
  classifyInboundRequest,
  isJSONRPCRequest,
  type JSONRPCNotification,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
} from "@modelcontextprotocol/server";
import type { Revision } from "../definition/catalogue.js";
import { isValues } from "../schema/schema.js";
import { shorten } from "../text/code-points.js";
import { CODES, DEEPEST, type ErrorReply, errorReply, nestsTooDeep } from "./json-rpc.js";
import { type Era, has, inEra } from "./revisions.js";

const LARGEST_BATCH = 100;

export type Route =
  | { readonly kind: "request"; readonly era: Era; readonly request: JSONRPCRequest }
  /** A notification, or a response to a request that this server never sends. */
  | { readonly kind: "notice"; readonly era: Era; readonly notice: Partial<JSONRPCNotification> }
  | { readonly kind: "refusal"; readonly reply: ErrorReply };

export interface Headers {
  readonly protocolVersionHeader?: string;
  readonly mcpMethodHeader?: string;
  readonly mcpNameHeader?: string;
}

/** Decides what one message is, and which era's server may see it. `headers` is given over HTTP only. */
export function route(message: unknown, revisions: readonly Revision[], headers?: Headers): Route {
  const refusal = (code: number, text: string, data?: unknown): Route => ({
    kind: "refusal",
    reply: errorReply(message, code, text, data),
  });
  const unsupported = (requested: unknown): Route => {
    const data = {
      // The same list as in `server/discover`: an older revision cannot be asked for in this way.
      supported: inEra(revisions, "stateless"),
      requested: typeof requested === "string" ? shorten(requested, 40) : "unknown",
    };
    return refusal(
      CODES.unsupportedVersion,
      `Unsupported protocol version. This server speaks ${revisions.join(", ")}.`,
      data,
    );
  };
  if (!isValues(message)) return refusal(CODES.invalidRequest, "A JSON-RPC message is an object.");
  if (nestsTooDeep(message)) return refusal(CODES.invalidRequest, `The message nests more than ${DEEPEST} deep.`);

  const params = isValues(message.params) ? message.params : {};
  const namesRevision = isValues(params._meta) && PROTOCOL_VERSION_META_KEY in params._meta;
  const olderRevisions = inEra(revisions, "handshake");
  // A handshake is where a client learns the revisions, so the header that it guessed is not held against it.
  const heeded = message.method === "initialize" && !namesRevision ? undefined : headers;
  const header = heeded?.protocolVersionHeader;
  // The SDK's classifier first tries a message as each kind of response, which costs half as much as answering it.
  const isOlder = !namesRevision && (header === undefined ? olderRevisions.length > 0 : has(olderRevisions, header));
  if (isOlder && isJSONRPCRequest(message)) return { kind: "request", era: "handshake", request: message };

  const outcome = classifyInboundRequest({ httpMethod: "POST", ...heeded, body: message });
  const era: Era = outcome.kind === "legacy" ? "handshake" : "stateless";
  const served = inEra(revisions, era);
  const isRequest = "method" in message && "id" in message;

  if (era === "stateless" && served.length === 0 && !(outcome.kind === "reject" && outcome.rung === "jsonrpc-shape")) {
    if (!isRequest && !headers) return { kind: "notice", era, notice: message };
    // An error of the newer era would tell a probing client that this server is of that era, and it would not fall back.
    return refusal(
      headers ? CODES.refused : CODES.methodNotFound,
      `This server speaks ${revisions.join(", ")}. Begin with initialize.`,
    );
  }
  if (outcome.kind === "reject") {
    const isSilent = !isRequest && !headers && outcome.rung !== "jsonrpc-shape";
    return isSilent ? { kind: "notice", era, notice: {} } : refusal(outcome.code, outcome.message, outcome.data);
  }
  if (!isRequest) return { kind: "notice", era, notice: message };
  if (outcome.kind === "legacy" && served.length === 0)
    return unsupported(params.protocolVersion ?? outcome.requestedVersion);
  if (outcome.kind === "modern" && !has(served, outcome.classification.revision))
    return unsupported(outcome.classification.revision);
  // The SDK would open a stream for this, and nothing here is ever pushed.
  if (message.method === "subscriptions/listen") return refusal(CODES.methodNotFound, "Method not found");
  return { kind: "request", era, request: message as JSONRPCRequest };
}

/** Why a list of messages cannot be answered as a batch, if it cannot. */
export function refuseBatch(messages: readonly unknown[], isAllowed: boolean): ErrorReply | undefined {
  if (!isAllowed)
    return errorReply(
      undefined,
      CODES.invalidRequest,
      "Only revision 2025-03-26 has batches. Send one message at a time.",
    );
  if (messages.length > 0 && messages.length <= LARGEST_BATCH) return undefined;
  return errorReply(undefined, CODES.invalidRequest, `A batch has from 1 to ${LARGEST_BATCH} messages.`);
}
