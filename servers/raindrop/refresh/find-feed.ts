import { FeedError } from "../feed/feed-error.js";
import { lacksScheme, normalizeFeedUrl, withLoginOf } from "../feed/feed-url.js";
import { lacksHttps } from "../fetch/explain-failure.js";

/**
 * Calls `attempt` with the feed that a person means by what they typed: that address, or the one feed that the page
 * there offers. If the page offers several, the `FeedError` lists them.
 */
export async function withFeedAt<T>(typed: string, attempt: (address: string) => Promise<T>): Promise<T> {
  if (!lacksScheme(typed)) return orOffered(normalizeFeedUrl(typed), attempt);
  return orOffered(normalizeFeedUrl(`https://${typed.trim()}`), attempt, normalizeFeedUrl(`http://${typed.trim()}`));
}

async function orOffered<T>(address: string, attempt: (address: string) => Promise<T>, insecure?: string): Promise<T> {
  try {
    return await attempt(address);
  } catch (error) {
    if (!(error instanceof FeedError)) throw error;
    if (insecure && lacksHttps(error)) return orOffered(insecure, attempt);
    const [only, ...others] = error.offered ?? [];
    if (!only || others.length > 0) throw error;
    return attempt(withLoginOf(address, only.address));
  }
}
