/** A feed that a web page names as its own. */
export interface OfferedFeed {
  readonly address: string;
  readonly title: string;
}

export interface FeedErrorDetails {
  /** How long the site asked to be left alone. The site chooses it, so cap it before use. */
  readonly retryAfterSeconds?: number;
  /** Set if what was read is no feed at all: the feeds that it names, if it is a web page. */
  readonly offered?: readonly OfferedFeed[];
}

/** A feed, its address or an OPML file was refused as a whole. The message is written for the feed's subscribers. */
export class FeedError extends Error implements FeedErrorDetails {
  override name = "FeedError";
  readonly retryAfterSeconds: number | undefined;
  readonly offered: readonly OfferedFeed[] | undefined;

  constructor(message: string, options: ErrorOptions & FeedErrorDetails = {}) {
    super(message, options);
    this.retryAfterSeconds = options.retryAfterSeconds;
    this.offered = options.offered;
  }
}

export function notAFeed(reason: string, cause?: unknown): FeedError {
  return new FeedError(`This is not a feed: ${reason}. Use the address of an RSS, Atom or JSON feed.`, {
    cause,
    offered: [],
  });
}
