import { type FeedError, notAFeed } from "./feed-error.js";
import { MAX_NESTING } from "./limits.js";

const ROOT = /^([^:]*:)?(rss|rdf|feed)$/;
const PAGE = /^(html|head|body)$/;

/** Follows the tags before a feed's root. A server's warning may stand there, but nothing may hold the feed inside it. */
export class RootFinder {
  #firstTag: string | undefined;
  #depth = 0;

  /** Whether this tag is the root. Throws once the text cannot be a feed. */
  opens(name: string): boolean {
    if (ROOT.test(name) && this.#depth === 0) return true;
    this.#firstTag ??= name;
    if (PAGE.test(name) || ++this.#depth > MAX_NESTING) throw this.refusal();
    return false;
  }

  closes(): void {
    this.#depth = Math.max(this.#depth - 1, 0);
  }

  /** A declaration begins a document, whatever the warning left open. */
  restart(): void {
    this.#depth = 0;
  }

  refusal(): FeedError {
    const tag = this.#firstTag?.slice(0, 40);
    return notAFeed(tag ? `its first tag is <${tag}>` : "it is neither XML nor JSON");
  }
}
