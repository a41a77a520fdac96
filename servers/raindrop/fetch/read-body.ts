import type { IncomingMessage } from "node:http";
import { PassThrough, type Transform, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import { checkSize } from "../feed/limits.js";
import { passChunks } from "./pass-chunks.js";

/** Servers disagree on what `deflate` means, so it is read but not asked for. */
export const ACCEPT_ENCODING: string = "gzip, br";

/** Writes the decompressed body. Reading and decompressing both stop at the chunk that passes the limit. */
export async function readBody(response: IncomingMessage, sink: Writable, signal: AbortSignal): Promise<void> {
  checkSize(Number(response.headers["content-length"] ?? 0));
  await pipeline(response, decoder(response.headers["content-encoding"] ?? ""), passChunks(), sink, { signal });
}

function decoder(encoding: string): Transform {
  if (/^(gzip|x-gzip|deflate)$/i.test(encoding)) return createUnzip();
  // Some sites put their charset, or `none`, in this header.
  return /^br$/i.test(encoding) ? createBrotliDecompress() : new PassThrough();
}
