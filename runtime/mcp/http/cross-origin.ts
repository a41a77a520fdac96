import type { IncomingMessage, ServerResponse } from "node:http";
import type { HttpReply } from "./reply.js";

/**
 * Lets a page of an allowed origin read the reply, and gives the answer to its browser's preflight. Cookies are never
 * allowed along, so such a page acts only with a token that it was given.
 */
export function shareWithOrigin(
  { method, headers }: IncomingMessage,
  response: ServerResponse,
  allowedOrigins: readonly string[],
): HttpReply | undefined {
  if (headers.origin === undefined || !allowedOrigins.includes(headers.origin)) return undefined;
  response.setHeader("Access-Control-Allow-Origin", headers.origin);
  response.setHeader("Access-Control-Expose-Headers", "Retry-After, WWW-Authenticate");
  if (method !== "OPTIONS" || !headers["access-control-request-method"]) return undefined;
  return {
    status: 204,
    headers: {
      "Access-Control-Allow-Methods": "POST",
      "Access-Control-Allow-Headers": "Authorization, *",
      "Access-Control-Max-Age": 600,
    },
  };
}
