import { FeedError } from "./feed-error.js";
import type { FeedSource, ParsedFeed } from "./parse-feed.js";
import type { ParseReply, ParseRequest } from "./parse-worker.js";
import { type ParseWorker, startWorker } from "./start-worker.js";

export interface FeedParser {
  /** Like `parseFeed`. Calls take turns, and each holds its bytes while it waits. */
  parse(bytes: Buffer, source: FeedSource): Promise<ParsedFeed>;
  /** Unfinished and later calls reject, and not with a `FeedError`: their feeds are not at fault. */
  close(): Promise<void>;
}

export interface ParserLimits {
  /** For one feed, from when its turn comes. */
  timeoutMs?: number;
  heapMiB?: number;
}

const TOO_SLOW = "The feed takes too long to read. Use a feed of the site's recent entries.";

/** Parses in a worker, because a large feed takes seconds and the server has calls to answer. */
export function createFeedParser({ timeoutMs = 30_000, heapMiB = 128 }: ParserLimits = {}): FeedParser {
  let worker: ParseWorker | undefined;
  let turn: Promise<void> = Promise.resolve();
  let closed: Error | undefined;

  async function ask(request: ParseRequest): Promise<ParseReply> {
    if (closed) throw closed;
    if (!worker?.isAlive()) worker = startWorker(heapMiB);
    const timer = setTimeout(() => worker?.stop(new FeedError(TOO_SLOW)), timeoutMs);
    return worker.ask(request).finally(() => clearTimeout(timer));
  }

  return {
    async parse(bytes, { address, charset }) {
      const asked = turn.then(() => ask({ bytes, address, charset }));
      turn = Promise.allSettled([asked]).then(() => {});
      const reply = await asked;
      if ("feed" in reply) return reply.feed;
      throw "refusal" in reply ? new FeedError(reply.refusal) : reply.fault;
    },
    async close() {
      closed ??= new Error("The feed parser is closed.");
      await worker?.stop(closed);
    },
  };
}
