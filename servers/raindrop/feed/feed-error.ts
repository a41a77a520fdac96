/** A feed was refused as a whole. The message is kept on the feed and shown to its subscribers. */
export class FeedError extends Error {
  override name = "FeedError";
}

export function notAFeed(reason: string, cause?: unknown): FeedError {
  return new FeedError(`This is not a feed: ${reason}. Use the address of an RSS, Atom or JSON feed.`, { cause });
}
