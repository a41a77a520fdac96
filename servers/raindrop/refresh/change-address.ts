import type { ExtensionContext } from "toolwright/runtime";
import { FeedError } from "../feed/feed-error.js";
import { addFeed, findFeed } from "../store/feeds.js";
import { carryOver, readdress } from "../store/move-subscription.js";
import { lease } from "../store/schedule.js";
import { insertSubscription, noSuchFeed, type Subscription, unsubscribe } from "../store/subscriptions.js";
import type { Database } from "../store/tables.js";
import { writeStep } from "../store/write-step.js";
import { loadFeed } from "./load-feed.js";
import { loadOptions, storeFeed } from "./refresh-feed.js";

/**
 * Reads the feed at `address`, and if that works, has the subscription follow it with its entries and marks. No other
 * account is affected. Returns the feed's id, which is another if other accounts follow either address.
 */
export function changeAddress(
  context: ExtensionContext,
  account: string,
  old: Subscription,
  address: string,
): Promise<string> {
  return loadFeed(address, loadOptions(context, {}), async (loaded) => {
    const { feed, subscriptionId } = await writeStep(context, async (db) => {
      const now = context.now();
      const leased = async (feedId: string) => (await lease(db, feedId, now)) ?? Promise.reject(noSuchFeed());
      const [subscribers, known] = [await subscribersOf(db, old.feedId), await findFeed(db, address)];
      if (!subscribers.includes(account)) throw noSuchFeed();
      if (known === old.feedId) return { feed: await leased(known) };
      if (!known && subscribers.length === 1) {
        await readdress(db, account, old, address, loaded?.listed ?? [], now);
        return { feed: await leased(old.feedId) };
      }
      if (known && (await subscribersOf(db, known)).includes(account)) {
        throw new FeedError("Another of your feeds has this address. Unsubscribe from one of the two.");
      }
      const feed = await leased(known ?? (await addFeed(db, address, now)));
      return { feed, subscriptionId: await insertSubscription(db, account, feed.id, old, now) };
    });
    await storeFeed(context, feed, loaded);
    // The old subscription goes last, so a process that is killed leaves the account with both, and loses nothing.
    if (subscriptionId) {
      await carryOver(context, account, old.feedId, { subscriptionId, feedId: feed.id });
      await unsubscribe(context, account, old.feedId);
    }
    return feed.id;
  });
}

async function subscribersOf(db: Database, feedId: string): Promise<string[]> {
  const rows = await db.selectFrom("subscriptions").select("account").where("feedId", "=", feedId).execute();
  return rows.map(({ account }) => account);
}
