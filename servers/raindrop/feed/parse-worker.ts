import { readFileSync } from "node:fs";
import { FeedError, type FeedSource, type ParsedFeed, parseFeed } from "./parse-feed.js";

export interface ParseRequest extends FeedSource {
  file: string;
}

/** An error loses its class between processes, so a refusal travels as its message. */
export type ParseReply = { feed: ParsedFeed } | { refusal: string } | { fault: unknown };

process.on("message", (request: ParseRequest) => process.send?.(answer(request)));

function answer({ file, ...source }: ParseRequest): ParseReply {
  try {
    return { feed: parseFeed(readFileSync(file), source) };
  } catch (error) {
    return error instanceof FeedError ? { refusal: error.message } : { fault: error };
  }
}
