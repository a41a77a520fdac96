import { stat } from "node:fs/promises";
import { readBatches } from "./entry-batches.js";
import { FeedError } from "./feed-error.js";
import type { ParsedEntry, ParsedFeed } from "./parse-feed.js";
import type { ParseRequest } from "./parse-worker.js";
import { type ParseWorker, startWorker } from "./start-worker.js";

export type BatchedFeed = Omit<ParsedFeed, "entries"> & { readonly batches: AsyncIterable<ParsedEntry[]> };

/**
 * Like `parseFeed`, on a file. Calls take turns, and a turn lasts until `use` has ended, so that one feed at a time takes
 * memory. Aborting rejects with the signal's reason, and not a `FeedError`: the feed is not at fault.
 */
export type FeedParser = <T>(
  request: ParseRequest,
  use: (feed: BatchedFeed) => Promise<T>,
  signal?: AbortSignal,
) => Promise<T>;

/** For one feed, from when its turn comes. */
const TIMEOUT_MS = 30_000;
const IDLE_MS = 10_000;
/** A process keeps the memory that a feed of this size made it take, so it is not used again. */
const LARGE_BYTES = 1024 * 1024;

const TOO_SLOW = "The feed takes too long to read. Use a feed of the site's recent entries.";

/** Parses in a worker, because a large feed takes seconds and the server has calls to answer. */
export function createFeedParser(): FeedParser {
  let worker: ParseWorker | undefined;
  let turn: Promise<unknown> = Promise.resolve();
  let idle: NodeJS.Timeout | undefined;

  async function parse(request: ParseRequest, signal: AbortSignal | undefined): Promise<BatchedFeed> {
    const { size } = await stat(request.file);
    signal?.throwIfAborted();
    clearTimeout(idle);
    const current = worker?.isAlive() ? worker : startWorker();
    worker = current;
    const timer = setTimeout(() => current.stop(new FeedError(TOO_SLOW)), TIMEOUT_MS);
    const abort = () => current.stop(signal?.reason);
    signal?.addEventListener("abort", abort);
    try {
      const reply = await current.ask(request);
      if (!("feed" in reply)) throw "refusal" in reply ? new FeedError(reply.refusal) : reply.fault;
      const { extents, ...feed } = reply.feed;
      return { ...feed, batches: readBatches(request.output, extents) };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      if (size > LARGE_BYTES) await current.stop();
      else idle = setTimeout(() => current.stop(), IDLE_MS).unref();
    }
  }

  return (request, use, signal) => {
    const used = turn.then(() => parse(request, signal)).then(use);
    turn = Promise.allSettled([used]).then(() => {});
    return used;
  };
}
