import { once } from "node:events";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { FeedError } from "../feed/feed-error.js";
import { type BatchedFeed, createFeedParser } from "../feed/feed-parser.js";
import { isFile } from "../feed/feed-url.js";
import { type FetchOptions, type FetchResult, fetchFeed } from "../fetch/fetch-feed.js";
import { spendFeeds } from "../fetch/free-memory.js";
import { passChunks } from "../fetch/pass-chunks.js";

export interface LoadOptions extends FetchOptions {
  /** Only a command may read a file, since whoever runs one can read the file anyway. */
  readonly allowFiles?: boolean;
}

export type Loaded = BatchedFeed & Pick<FetchOptions, "etag" | "lastModified">;

const FILE_FAILURES: Readonly<Record<string, string>> = {
  ENOENT: "There is no such file. Check its path, or give an address that starts with https://.",
  EISDIR: "This is a folder. Give the path of a feed file.",
};

/** One for the whole process, so that its memory does not grow with the number of people who subscribe at once. */
const parse = createFeedParser();

/**
 * Reads a feed and gives it to `use`, which gets nothing if the site says that it has not changed. The bytes wait for
 * the parser in a temporary file, so that many large downloads at once take no memory.
 */
export async function loadFeed<T>(
  address: string,
  options: LoadOptions,
  use: (feed: Loaded | undefined) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "raindrop-"));
  const [file, output] = [join(folder, "feed"), join(folder, "entries")];
  const sink = createWriteStream(file);
  try {
    await once(sink, "ready");
    const read = options.allowFiles && isFile(address) ? copyFile : fetchFeed;
    const result = await read(address, sink, options);
    if (result.notModified) return await use(undefined);
    const { etag, lastModified, ...source } = result;
    return await parse({ file, output, ...source }, (feed) => use({ ...feed, etag, lastModified }), options.signal);
  } finally {
    sink.destroy();
    await rm(folder, { recursive: true, force: true });
    spendFeeds(1);
  }
}

async function copyFile(address: string, sink: Writable, { signal }: FetchOptions): Promise<FetchResult> {
  await pipeline(createReadStream(new URL(address)), passChunks(), sink, { signal }).catch((cause) => {
    signal?.throwIfAborted();
    if (cause instanceof FeedError) throw cause;
    // The system's own message has the path, and this one is shown in the console.
    throw new FeedError(FILE_FAILURES[cause.code] ?? `The file could not be read: ${cause.code}.`, { cause });
  });
  return { address };
}
