import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { RateLimited } from "../guards/rate-limit.js";
import { CODES, errorReply } from "../protocol/json-rpc.js";
import type { ToolError } from "../tool-error.js";

const JSON_HEADERS = { "Content-Type": "application/json", "X-Content-Type-Options": "nosniff" };

export interface HttpReply {
  readonly status: number;
  readonly body?: unknown;
  readonly headers?: OutgoingHttpHeaders;
}

export function rejection(status: number, message: string, headers?: OutgoingHttpHeaders): HttpReply {
  return { status, body: errorReply(undefined, CODES.refused, message), headers };
}

export function unadmitted(refusal: ToolError): HttpReply {
  const message = `${refusal.code}: ${refusal.message}`;
  if (refusal instanceof RateLimited) return rejection(429, message, { "Retry-After": refusal.retryAfterSeconds });
  if (refusal.code === "unauthorized") return rejection(401, message, { "WWW-Authenticate": "Bearer" });
  if (refusal.code === "forbidden") return rejection(403, message);
  return rejection(refusal.code === "internal" ? 500 : 503, message);
}

export function send(response: ServerResponse, { status, body, headers }: HttpReply): void {
  const text = body === undefined ? "" : JSON.stringify(body);
  const all: OutgoingHttpHeaders = { "Cache-Control": "no-store" };
  if (status !== 204) all["Content-Length"] = Buffer.byteLength(text);
  response.writeHead(status, Object.assign(all, text ? JSON_HEADERS : undefined, headers));
  response.end(text);
}
