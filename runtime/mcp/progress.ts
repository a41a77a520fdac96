import type { Line } from "../core/request.js";
import type { Message } from "./message.js";

/** Writes a request's progress as notifications, if it has a token for them. `send` is given each as JSON. */
export function progressNotes({ meta }: Message, send: (json: string) => void): Line["onProgress"] {
  const { progressToken } = meta;
  if (typeof progressToken !== "string" && !Number.isInteger(progressToken)) return undefined;
  let reached = Number.NEGATIVE_INFINITY;
  return (note) => {
    // The protocol wants each to be further than the last, and a call that has asked starts over.
    if (note.progress <= reached) return;
    reached = note.progress;
    send(JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params: { progressToken, ...note } }));
  };
}

/** Notes are dropped while this much is unsent, so that a client which reads nothing fills no memory. */
export const MOST_UNSENT_BYTES: number = 1024 * 1024;
