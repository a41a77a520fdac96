import { FeedError, type FeedSource, type ParsedFeed, parseFeed } from "./parse-feed.js";

export interface ParseRequest extends FeedSource {
  bytes: Buffer;
}

/** An error loses its class between processes, so a refusal travels as its message. */
export type ParseReply = { feed: ParsedFeed } | { refusal: string } | { fault: unknown };

process.on("message", (request: ParseRequest) => process.send?.(answer(request)));

function answer({ bytes, ...source }: ParseRequest): ParseReply {
  try {
    return { feed: parseFeed(bytes, source) };
  } catch (error) {
    return error instanceof FeedError ? { refusal: error.message } : { fault: error };
  }
}
