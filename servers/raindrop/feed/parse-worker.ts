import { readFileSync } from "node:fs";
import { type Extent, writeBatches } from "./entry-batches.js";
import { FeedError, type FeedSource, type ParsedFeed, parseFeed } from "./parse-feed.js";

export interface ParseRequest extends FeedSource {
  file: string;
  /** A new file, for the entries. */
  output: string;
}

export type WrittenFeed = Omit<ParsedFeed, "entries"> & { extents: Extent[] };

/** An error loses its class between processes, so a refusal travels as its message. */
export type ParseReply = { feed: WrittenFeed } | { refusal: string } | { fault: unknown };

process.on("message", (request: ParseRequest) => process.send?.(answer(request)));

function answer({ file, output, ...source }: ParseRequest): ParseReply {
  try {
    const { entries, ...feed } = parseFeed(readFileSync(file), source);
    return { feed: { ...feed, extents: writeBatches(output, entries) } };
  } catch (error) {
    return error instanceof FeedError ? { refusal: error.message } : { fault: error };
  }
}
