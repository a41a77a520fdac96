import type { IncomingMessage, ServerResponse } from "node:http";
import { BODY_TIMEOUT_MS, isArriving } from "../mcp/http/slow-upload.js";

const deadlines = new WeakMap<IncomingMessage, NodeJS.Timeout>();

/** Hangs up on a request whose body is late, whether or not any page is reading it. */
export function setBodyDeadline(request: IncomingMessage, response: ServerResponse): void {
  if (!isArriving(request)) return;
  const cutOff = (): void => {
    if (request.complete) return;
    if (response.headersSent) request.socket.destroy();
    else response.writeHead(408, { Connection: "close" }).end();
  };
  const deadline = setTimeout(cutOff, BODY_TIMEOUT_MS).unref();
  deadlines.set(request, deadline);
  request.once("end", () => clearTimeout(deadline));
}

/** For someone who is signed in, a large form may take as long as it keeps coming. Call it as the reading begins. */
export function allowSlowBody(request: IncomingMessage): void {
  request.on("data", () => deadlines.get(request)?.refresh());
}
