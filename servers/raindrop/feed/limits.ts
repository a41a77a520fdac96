import { FeedError } from "./feed-error.js";

export const MAX_FEED_BYTES: number = 10 * 1024 * 1024;
export const MAX_OPML_BYTES: number = 10 * 1024 * 1024;
export const MAX_ENTRIES: number = 5000;
export const MAX_NESTING: number = 128;

export function tooLarge(): FeedError {
  return new FeedError("The feed is larger than 10 MiB. Use a feed of the site's recent entries.");
}

export function checkSize(bytes: number): void {
  if (bytes > MAX_FEED_BYTES) throw tooLarge();
}

export function checkEntryCount(count: number): void {
  if (count > MAX_ENTRIES) {
    throw new FeedError("The feed has more than 5,000 entries. Use a feed of the site's recent entries.");
  }
}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) {
    throw new FeedError("The feed's nesting is deeper than 128 levels. Ask its publisher to repair it.");
  }
}
