import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { CHALLENGES, challengeText } from "../../access/oauth/challenge.js";
import { RateLimited, type ToolError } from "../../base/tool-error.js";
import { CODES, errorReply, replyText } from "../json-rpc.js";
import { abandonUpload, isArriving } from "./slow-upload.js";

const JSON_HEADERS = { "Content-Type": "application/json", "X-Content-Type-Options": "nosniff" };

export interface HttpReply {
  readonly status: number;
  /** A string is JSON already. */
  readonly body?: string | object;
  readonly headers?: OutgoingHttpHeaders;
}

/** `sent` is the request's body, whose id the error takes. */
export function rejection(status: number, message: string, sent?: unknown): HttpReply {
  return { status, body: replyText(errorReply(sent, CODES.refused, message)) };
}

export function unadmitted(refusal: ToolError, sent: unknown): HttpReply {
  const as = (status: number, headers?: OutgoingHttpHeaders): HttpReply => ({
    ...rejection(status, `${refusal.code}: ${refusal.message}`, sent),
    headers,
  });
  if (refusal instanceof RateLimited) return as(429, { "Retry-After": refusal.retryAfterSeconds });
  if (refusal.code === "unauthorized") return as(401, { "WWW-Authenticate": "Bearer" });
  if (refusal.code === "forbidden") return as(403);
  return as(refusal.code === "internal" ? 500 : 503);
}

/** Where there is OAuth, a refusal says how to sign in, or which scopes to ask for. */
function challenged(reply: HttpReply, request: IncomingMessage): HttpReply {
  const challenge = CHALLENGES.get(request);
  // A client would send the whole of a batch again, with the calls that have succeeded.
  const isShort = challenge?.needed && !String(reply.body).startsWith("[");
  if (!challenge || (reply.status !== 401 && !isShort)) return reply;
  const text = challengeText(challenge, request.headers.authorization !== undefined);
  return { ...reply, status: isShort ? 403 : 401, headers: { ...reply.headers, "WWW-Authenticate": text } };
}

export function send(response: ServerResponse, reply: HttpReply): void {
  const { status, body = "", headers } = challenged(reply, response.req);
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const all: OutgoingHttpHeaders = { "Cache-Control": "no-store" };
  if (status !== 204) all["Content-Length"] = Buffer.byteLength(text);
  if (status === 413 || isArriving(response.req)) abandonUpload(response);
  response.writeHead(status, Object.assign(all, text ? JSON_HEADERS : undefined, headers));
  response.end(text);
}
