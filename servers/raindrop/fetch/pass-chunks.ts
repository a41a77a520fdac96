import { Transform } from "node:stream";
import { MAX_FEED_BYTES, tooLarge } from "../feed/limits.js";

/** Passes a feed's bytes on, and fails at the chunk that passes the limit. */
export function passChunks(): Transform {
  let size = 0;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      size += chunk.length;
      done(size > MAX_FEED_BYTES ? tooLarge() : null, chunk);
    },
  });
}
