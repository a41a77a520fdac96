import { stat, writeFile } from "node:fs/promises";
import { FeedError } from "../feed/feed-error.js";
import type { ParsedFeed } from "../feed/parse-feed.js";
import type { FetchResult } from "../fetch/fetch-feed.js";
import type { Listing } from "../store/listed-entry.js";
import { readListing } from "./entry-batches.js";
import type { Tasks } from "./messages.js";
import { startWorker, WorkerEnded, type WorkerProcess } from "./start-worker.js";

export type BatchedFeed = Omit<ParsedFeed, "entries"> & Listing;

/** For one feed, from when its turn comes. */
const PARSE_MS = 30_000;
const IDLE_MS = 10_000;
/** A process keeps the memory that a feed of this size made it take, so it ends as soon as it has nothing to do. */
const LARGE_BYTES = 1024 * 1024;
/** Downloads end with the process when another feed is too much for it, and then start again. */
const ATTEMPTS = 3;

const TOO_SLOW = "The feed takes too long to read. Use a feed of the site's recent entries.";
const TOO_HEAVY = "The feed takes too much memory to read. Use a feed of the site's recent entries.";

/**
 * Downloads and parses in a process of its own, because both make much garbage, a large feed takes seconds, and the
 * server has calls to answer. Aborting rejects with the signal's reason, and not a `FeedError`: the feed is not at fault.
 */
export class FeedWorker {
  #process: WorkerProcess | undefined;
  #isSwollen = false;
  #idle: NodeJS.Timeout | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  /** Any number run at once. */
  async download(input: Tasks["download"][0], signal?: AbortSignal): Promise<FetchResult> {
    for (let attempt = 1; ; attempt++) {
      await writeFile(input.file, "");
      try {
        return await this.#withProcess((process) => process.ask("download", input, signal), signal);
      } catch (error) {
        if (!(error instanceof WorkerEnded) || attempt === ATTEMPTS) throw error;
      }
    }
  }

  /** Calls take turns, and a turn lasts until `use` has ended, so that one feed at a time takes memory. */
  parse<T>(input: Tasks["parse"][0], use: (feed: BatchedFeed) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const used = this.#turn.then(() => this.#parse(input, signal)).then(use);
    this.#turn = Promise.allSettled([used]).then(() => {});
    return used;
  }

  async #parse(input: Tasks["parse"][0], signal: AbortSignal | undefined): Promise<BatchedFeed> {
    const { size } = await stat(input.file);
    return this.#withProcess(async (process) => {
      this.#isSwollen ||= size > LARGE_BYTES;
      let isLate = false;
      const timer = setTimeout(() => {
        isLate = true;
        void process.stop();
      }, PARSE_MS);
      try {
        const { written, ...feed } = await process.ask("parse", input, signal);
        return { ...feed, ...readListing(input.output, written) };
      } catch (error) {
        // A process that is parsing hears no message.
        if (signal?.aborted) await process.stop();
        if (error instanceof WorkerEnded && (isLate || error.wasOutOfMemory))
          throw new FeedError(isLate ? TOO_SLOW : TOO_HEAVY);
        throw error;
      } finally {
        clearTimeout(timer);
      }
    }, signal);
  }

  async #withProcess<T>(work: (process: WorkerProcess) => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
    signal?.throwIfAborted();
    clearTimeout(this.#idle);
    if (!this.#process?.isAlive()) [this.#process, this.#isSwollen] = [startWorker(), false];
    const process = this.#process;
    try {
      return await work(process);
    } finally {
      if (process.isAlive() && process.isIdle()) {
        clearTimeout(this.#idle);
        if (this.#isSwollen) await process.stop();
        else this.#idle = setTimeout(() => process.stop(), IDLE_MS).unref();
      }
    }
  }
}
