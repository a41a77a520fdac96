import type { IncomingHttpHeaders } from "node:http";
import type { Revision } from "../definition/catalogue.js";
import { CODES, type ErrorReply, errorReply } from "../protocol/json-rpc.js";
import { BATCHING_REVISION, has, inEra } from "../protocol/revisions.js";
import type { Headers, Route } from "../protocol/route.js";

export function mcpHeaders(headers: IncomingHttpHeaders): Headers {
  return {
    protocolVersionHeader: headers["mcp-protocol-version"] as string | undefined,
    mcpMethodHeader: headers["mcp-method"] as string | undefined,
    mcpNameHeader: headers["mcp-name"] as string | undefined,
  };
}

/** With no session, the header is all that says which revision a client agreed on. */
export function revisionOf({ protocolVersionHeader }: Headers): string {
  return protocolVersionHeader ?? BATCHING_REVISION;
}

/** What is wrong with the headers that the message's era requires, if anything. */
export function checkHeaders(routed: Route, headers: Headers, revisions: readonly Revision[]): ErrorReply | undefined {
  if (routed.kind === "refusal") return routed.reply;
  const request = routed.kind === "request" ? routed.request : undefined;
  if (routed.era === "handshake") {
    const served = inEra(revisions, "handshake");
    if (request?.method === "initialize" || has(served, revisionOf(headers))) return undefined;
    return errorReply(
      request,
      CODES.refused,
      `The MCP-Protocol-Version header must be one of: ${revisions.join(", ")}.`,
    );
  }
  if (!request) return undefined;
  const mismatch = (message: string): ErrorReply => errorReply(request, CODES.headerMismatch, message);
  if (headers.protocolVersionHeader === undefined) return mismatch("The MCP-Protocol-Version header is missing.");
  if (headers.mcpMethodHeader === undefined) return mismatch("The Mcp-Method header is missing.");
  const name = request.method === "tools/call" ? request.params?.name : undefined;
  if (typeof name !== "string" || decoded(headers.mcpNameHeader) === name) return undefined;
  return mismatch("The Mcp-Name header must name the same tool as the body.");
}

/** A value that a header cannot carry as it is comes as `=?base64?…?=`. */
function decoded(header: string | undefined): string | undefined {
  const base64 = header?.match(/^=\?base64\?(.*)\?=$/)?.[1];
  if (base64 === undefined) return header;
  const bytes = Buffer.from(base64, "base64");
  return bytes.toString("base64") === base64 ? bytes.toString() : undefined;
}
