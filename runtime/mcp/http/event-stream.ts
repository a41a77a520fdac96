import type { ServerResponse } from "node:http";
import Negotiator from "negotiator";
import { MOST_UNSENT_BYTES } from "../progress.js";
import type { HttpReply } from "./reply.js";

const TYPE = "text/event-stream";
const HEADERS = {
  "Content-Type": TYPE,
  "Cache-Control": "no-store",
  "X-Content-Type-Options": "nosniff",
  // Without it, nginx would hold the events back until the reply.
  "X-Accel-Buffering": "no",
};

const event = (json: string): string => `event: message\ndata: ${json}\n\n`;

/** The first notification turns the response into a stream, so a call that sends none is answered with plain JSON. */
export function sendEvent(response: ServerResponse, json: string): void {
  if (response.writableEnded || response.destroyed || response.writableLength > MOST_UNSENT_BYTES) return;
  if (!response.headersSent) {
    if (!response.req.headers.accept || !new Negotiator(response.req).mediaType([TYPE])) return;
    response.writeHead(200, HEADERS);
  }
  response.write(event(json));
}

/** The reply is the stream's last event. */
export function endStream(response: ServerResponse, { body = "" }: HttpReply): void {
  response.end(body && event(typeof body === "string" ? body : JSON.stringify(body)));
}
