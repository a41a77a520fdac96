import type { RequestId } from "@modelcontextprotocol/server";
import { isValues } from "../schema/schema.js";
import { parseJson } from "../text/json.js";

export const CODES = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  /** For what HTTP's status already says. */
  refused: -32000,
  /** Until 2026-07-28, which has `invalidParams` for it. */
  resourceNotFound: -32002,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
} as const;

export interface ErrorReply {
  readonly id?: RequestId;
  readonly error: { readonly code: number; readonly message: string; readonly data?: unknown };
}

/** A request that ends in an error of the protocol's, and not in a result. */
export type Rejected = Pick<ErrorReply, "error">;

export const isRejected = (reply: object | undefined): reply is Rejected => reply !== undefined && "error" in reply;

/** A result is JSON already, so that what a tool returns is written out only once. */
export type Reply = { readonly id: RequestId; readonly result: string } | ErrorReply;

/** An error under the id of `request`, if that has one that can be sent back. MCP has no `id: null`. */
export function errorReply(request: unknown, code: number, message: string, data?: unknown): ErrorReply {
  const id = isValues(request) ? request.id : undefined;
  return {
    id: typeof id === "string" || Number.isFinite(id) ? (id as RequestId) : undefined,
    error: { code, message, data },
  };
}

export function replyText(reply: Reply | Reply[]): string {
  if (Array.isArray(reply)) return `[${reply.map(replyText)}]`;
  if ("error" in reply) return JSON.stringify({ jsonrpc: "2.0", ...reply });
  return `{"jsonrpc":"2.0","id":${JSON.stringify(reply.id)},"result":${reply.result}}`;
}

const strictUtf8 = new TextDecoder("utf-8", { fatal: true });

/** The parser's own message is not passed on, since it quotes the text. */
export function parseMessage(bytes: Uint8Array): { readonly message: unknown } | ErrorReply {
  try {
    return { message: parseJson(strictUtf8.decode(bytes)) };
  } catch {
    return errorReply(undefined, CODES.parse, "The message is not valid JSON in UTF-8.");
  }
}

export const DEEPEST = 64;

/** Parsing takes any depth, but writing a value out again would overflow the stack. */
export function nestsTooDeep(value: unknown, levels: number = DEEPEST): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsTooDeep(inner, levels - 1));
}
