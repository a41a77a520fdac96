import type { ExtensionContext } from "toolwright/runtime";
import { FeedError } from "../feed/feed-error.js";
import { lease, recordFailure } from "../store/schedule.js";
import { addSubscription, standingOf, TOO_MANY } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";
import { writeStep } from "../store/write-step.js";
import { loadFeed } from "./load-feed.js";
import { loadOptions, type RefreshOptions, storeFeed } from "./refresh-feed.js";

/** Reads a feed, and subscribes the account if that works. Returns the feed's id, or throws a `FeedError`. */
export async function subscribe(
  context: ExtensionContext,
  account: string,
  address: string,
  options: RefreshOptions = {},
): Promise<string> {
  const before = await standingOf(tables(context.db), account, address);
  if (before.is === "full") throw new FeedError(TOO_MANY);
  try {
    return await loadFeed(address, loadOptions(context, options), async (loaded) => {
      const feed = await writeStep(context, async (db) => {
        const standing = await addSubscription(db, account, { address }, context.now());
        return standing.is === "full" ? undefined : lease(db, standing.feedId, context.now());
      });
      if (!feed) throw new FeedError(TOO_MANY);
      await storeFeed(context, feed, loaded, options.signal);
      return feed.id;
    });
  } catch (error) {
    if (error instanceof FeedError && before.is === "subscribed") {
      await writeStep(context, async (db) => {
        const feed = await lease(db, before.feedId, context.now());
        if (feed) await recordFailure(db, feed, error, context.now());
      });
    }
    throw error;
  }
}
