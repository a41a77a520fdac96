import { Transform } from "node:stream";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { MAX_FEED_BYTES, tooLarge } from "../feed/limits.js";

const FREE_EVERY_BYTES = 2 * 1024 * 1024;

let unfreed = 0;
let collect: ((options: { type: "minor" }) => void) | undefined;

/** Passes a feed's bytes on, and fails at the chunk that passes the limit. */
export function passChunks(): Transform {
  let size = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      size += chunk.length;
      unfreed += chunk.length;
      if (unfreed > FREE_EVERY_BYTES) freeChunks();
      done(size > MAX_FEED_BYTES ? tooLarge() : null, chunk);
    },
  });
}

/** By itself V8 lets some 35 MB of spent chunks pile up, which the process then never gives back. */
function freeChunks(): void {
  if (!collect) setFlagsFromString("--expose-gc");
  collect ??= runInNewContext("gc");
  collect?.({ type: "minor" });
  unfreed = 0;
}
