import type { IncomingHttpHeaders } from "node:http";
import type { Revision } from "../../definition/catalogue.js";
import { own } from "../../schema/schema.js";
import { CODES, type ErrorReply, errorReply } from "../json-rpc.js";
import { isRequest, type Message, refuseEnvelope, refuseEra, refuseVersion } from "../message.js";
import { BATCHING_REVISION, has, META } from "../revisions.js";

/** The parameter that the header `Mcp-Name` repeats, for the methods that have one. */
const NAMED_BY: Readonly<Record<string, string>> = {
  "tools/call": "name",
  "prompts/get": "name",
  "resources/read": "uri",
};

/** With no session, the header is all that says which revision a client agreed on. */
export function revisionOf(headers: IncomingHttpHeaders): string {
  return (headers["mcp-protocol-version"] as string | undefined) ?? BATCHING_REVISION;
}

/** What is wrong with a message's revision, or with the headers that its era requires, if anything. */
export function checkHeaders(
  message: Message,
  headers: IncomingHttpHeaders,
  revisions: readonly Revision[],
): ErrorReply | undefined {
  const refusal = refuseEra(message, revisions, CODES.refused);
  if (refusal) return refusal;
  if (message.era === "handshake") {
    if (message.method === "initialize" || has(revisions, revisionOf(headers))) return undefined;
    const rule = `The MCP-Protocol-Version header must be one of: ${revisions.join(", ")}.`;
    return errorReply(message, CODES.refused, rule);
  }
  if (!isRequest(message)) return undefined;
  const named = own(NAMED_BY, message.method);
  const mirrors = (header: string, inBody: unknown): ErrorReply | undefined =>
    typeof inBody !== "string" || decoded(headers[header.toLowerCase()] as string | undefined) === inBody
      ? undefined
      : errorReply(message, CODES.headerMismatch, `The ${header} header must be there, and say what the body says.`);
  return (
    refuseEnvelope(message) ??
    mirrors("MCP-Protocol-Version", message.meta[META.version]) ??
    refuseVersion(message, revisions) ??
    mirrors("Mcp-Method", message.method) ??
    mirrors("Mcp-Name", named ? message.params[named] : undefined)
  );
}

/** A value that a header cannot carry as it is comes as `=?base64?…?=`. */
function decoded(header: string | undefined): string | undefined {
  const base64 = header?.match(/^=\?base64\?(.*)\?=$/)?.[1];
  if (base64 === undefined) return header;
  const bytes = Buffer.from(base64, "base64");
  return bytes.toString("base64") === base64 ? bytes.toString() : undefined;
}
