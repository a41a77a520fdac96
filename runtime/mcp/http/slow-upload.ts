import type { IncomingMessage, ServerResponse } from "node:http";

/** How long a stranger's body may take. Node's own limit is five minutes, for which each would hold a connection. */
export const BODY_TIMEOUT_MS = 10_000;

/** How long a refused upload is left open, so that a client that is still sending gets to read the refusal. */
const LINGER_MS = 1000;

export function isArriving({ complete, headers }: IncomingMessage): boolean {
  return !complete && (Number(headers["content-length"]) > 0 || headers["transfer-encoding"] !== undefined);
}

/** Ends the connection after this response, without waiting for the rest of its request. */
export function abandonUpload(response: ServerResponse): void {
  const { socket } = response.req;
  response.setHeader("Connection", "close");
  // Node would close at once, and unread bytes turn a close into a reset that can overtake the reply.
  socket.destroySoon = () => {
    socket.end();
    response.req.resume();
    setTimeout(() => socket.destroy(), LINGER_MS).unref();
  };
}
