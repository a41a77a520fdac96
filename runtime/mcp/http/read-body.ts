import type { IncomingMessage } from "node:http";
import rawBody from "raw-body";
import { stringifyJson } from "../../text/json.js";
import { type HttpReply, rejection } from "./reply.js";
import { BODY_TIMEOUT_MS } from "./slow-upload.js";

/** The request's bytes, or the reply to one that is too large or too slow. Either way nothing more is kept. */
export async function readBody(
  request: IncomingMessage & { body?: unknown },
  limit: number,
): Promise<Buffer | HttpReply> {
  const tooLarge = (): HttpReply => rejection(413, `The body is over ${limit} bytes.`);
  if (request.readableEnded) {
    const bytes = bytesOf(request.body);
    if (!bytes) return rejection(400, "The body nests too deep.");
    return Math.max(bytes.length, Number(request.headers["content-length"] ?? 0)) > limit ? tooLarge() : bytes;
  }
  return new Promise((resolve) => {
    const timer = setTimeout(
      () => resolve(rejection(408, `The body did not arrive within ${BODY_TIMEOUT_MS / 1000} s.`)),
      BODY_TIMEOUT_MS,
    );
    rawBody(request, { limit, length: request.headers["content-length"] }, (error, bytes) => {
      clearTimeout(timer);
      if (!error) resolve(bytes);
      else resolve(error.status === 413 ? tooLarge() : rejection(400, "The body was cut short."));
    });
  });
}

/** What is left of the body where the app that mounts the endpoint has a parser in front of it. */
function bytesOf(body: unknown = ""): Buffer | undefined {
  try {
    return Buffer.from(typeof body === "string" || Buffer.isBuffer(body) ? body : stringifyJson(body));
  } catch {
    return undefined;
  }
}
