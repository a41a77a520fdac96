/** A feed, its address or an OPML file was refused as a whole. The message is written for the feed's subscribers. */
export class FeedError extends Error {
  override name = "FeedError";
  /** How long the site asked to be left alone. The site chooses it, so cap it before use. */
  readonly retryAfterSeconds: number | undefined;

  constructor(message: string, options: ErrorOptions & { retryAfterSeconds?: number } = {}) {
    super(message, options);
    this.retryAfterSeconds = options.retryAfterSeconds;
  }
}

export function notAFeed(reason: string, cause?: unknown): FeedError {
  return new FeedError(`This is not a feed: ${reason}. Use the address of an RSS, Atom or JSON feed.`, { cause });
}
