import type { ExtensionContext } from "toolwright/runtime";
import { FeedError } from "../feed/feed-error.js";
import { saveEntries } from "../store/save-entries.js";
import { type LeasedFeed, recordFailure, recordSuccess, release } from "../store/schedule.js";
import { writeStep } from "../store/write-step.js";
import { type Loaded, type LoadOptions, loadFeed } from "./load-feed.js";

export type RefreshOptions = Omit<LoadOptions, "allowPrivate" | "etag" | "lastModified">;

export interface Refreshed {
  readonly added: number;
  readonly error?: string;
}

export function loadOptions({ flags }: ExtensionContext, options: RefreshOptions): LoadOptions {
  return { ...options, allowPrivate: flags.allowPrivateFeeds === true };
}

/** Fetches a feed and ends its lease. Whatever is wrong with the feed is kept on it and returned, and not thrown. */
export async function refreshFeed(
  context: ExtensionContext,
  feed: LeasedFeed,
  options: RefreshOptions,
): Promise<Refreshed> {
  const validators = { etag: feed.etag ?? undefined, lastModified: feed.lastModified ?? undefined };
  try {
    const added = await loadFeed(feed.address, { ...loadOptions(context, options), ...validators }, (loaded) =>
      storeFeed(context, feed, loaded, options.signal),
    );
    return { added };
  } catch (thrown) {
    if (options.signal?.aborted) {
      await writeStep(context, (db) => release(db, feed));
      throw options.signal.reason;
    }
    const error = thrown instanceof FeedError ? thrown : unexpected(context, feed, thrown);
    await writeStep(context, (db) => recordFailure(db, feed, error, context.now()));
    return { added: 0, error: error.message };
  }
}

/** Stores what was loaded, and ends the lease. Returns how many entries are new. */
export async function storeFeed(
  context: ExtensionContext,
  feed: LeasedFeed,
  loaded: Loaded | undefined,
  signal?: AbortSignal,
): Promise<number> {
  const added = loaded ? await saveEntries(context, feed.id, loaded, { signal, address: feed.address }) : 0;
  const details = loaded && {
    title: loaded.title || undefined,
    siteUrl: loaded.siteUrl,
    etag: loaded.etag ?? null,
    lastModified: loaded.lastModified ?? null,
  };
  await writeStep(context, (db) => recordSuccess(db, feed, details ?? {}, context.now()));
  return added;
}

function unexpected({ log }: ExtensionContext, { id }: LeasedFeed, fault: unknown): FeedError {
  log("error", `Refreshing the feed ${id} failed: ${fault instanceof Error ? fault.stack : fault}`);
  return new FeedError("Raindrop failed while reading the feed. Its log has the cause.");
}
