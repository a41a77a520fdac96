import type { IncomingMessage } from "node:http";
import { PassThrough, type Transform, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { checkSize, MAX_FEED_BYTES, tooLarge } from "../feed/limits.js";

/** Servers disagree on what `deflate` means, so it is read but not asked for. */
export const ACCEPT_ENCODING: string = "gzip, br";

/** The decompressed body. Reading and decompressing both stop at the chunk that passes the limit. */
export async function readBody(response: IncomingMessage, signal: AbortSignal): Promise<Buffer> {
  checkSize(Number(response.headers["content-length"] ?? 0));
  const chunks: Buffer[] = [];
  let size = 0;
  const collect = new Writable({
    write(chunk: Buffer, _encoding, done) {
      size += chunk.length;
      if (size > MAX_FEED_BYTES) return done(tooLarge());
      chunks.push(chunk);
      done();
    },
  });
  await pipeline(response, decoder(response.headers["content-encoding"] ?? ""), collect, { signal });
  return Buffer.concat(chunks);
}

function decoder(encoding: string): Transform {
  if (/^(gzip|x-gzip|deflate)$/i.test(encoding)) return createUnzip();
  // Some sites put their charset, or `none`, in this header.
  return /^br$/i.test(encoding) ? createBrotliDecompress() : new PassThrough();
}
