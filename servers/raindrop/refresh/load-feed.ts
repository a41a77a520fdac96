import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type BatchedFeed, FeedWorker } from "../worker/feed-worker.js";
import type { DownloadOptions } from "../worker/messages.js";

export interface LoadOptions extends DownloadOptions {
  readonly signal?: AbortSignal;
}

export type Loaded = BatchedFeed & Pick<DownloadOptions, "etag" | "lastModified">;

/** One for the whole process, so that its memory does not grow with the number of people who subscribe at once. */
const worker = new FeedWorker();

/**
 * Reads a feed and gives it to `use`, which gets nothing if the site says that it has not changed. The bytes wait for
 * the parser in a temporary file, so that many large downloads at once take no memory.
 */
export async function loadFeed<T>(
  address: string,
  { signal, ...options }: LoadOptions,
  use: (feed: Loaded | undefined) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "raindrop-"));
  const [file, output] = [join(folder, "feed"), join(folder, "entries")];
  try {
    const result = await worker.download({ ...options, address, file }, signal);
    if (result.notModified) return await use(undefined);
    const { etag, lastModified, ...source } = result;
    return await worker.parse({ file, output, ...source }, (feed) => use({ ...feed, etag, lastModified }), signal);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
