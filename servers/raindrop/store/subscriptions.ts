import { type ExtensionContext, ToolError } from "toolwright/runtime";
import { v7 as uuid } from "uuid";
import { addFeed, deleteDropped, dropIfUnused, findFeed } from "./feeds.js";
import { addUnread } from "./marks.js";
import type { Database, Tables } from "./tables.js";
import { writeStep } from "./write-step.js";

const MAX_SUBSCRIPTIONS = 1000;

export const TOO_MANY: string = "An account has at most 1,000 subscriptions. Unsubscribe from some first.";

export type Subscription = Omit<Tables["subscription_view"], "account" | "subscribedAt"> &
  Pick<Tables["feeds"], "address" | "siteUrl" | "checkedAt" | "dueAt" | "error">;

export type Standing =
  | { readonly is: "subscribed"; readonly feedId: string }
  | { readonly is: "full" }
  | { readonly is: "free"; readonly feedId?: string };

/** Whether an account has a feed already, and if not, whether it has room for it. */
export async function standingOf(db: Database, account: string, address: string): Promise<Standing> {
  const feedId = await findFeed(db, address);
  const own = db.selectFrom("subscriptions").where("account", "=", account);
  if (feedId && (await own.select("id").where("feedId", "=", feedId).executeTakeFirst()))
    return { is: "subscribed", feedId };
  const { count } = await own.select(({ fn }) => fn.countAll().as("count")).executeTakeFirstOrThrow();
  return Number(count) < MAX_SUBSCRIPTIONS ? { is: "free", feedId } : { is: "full" };
}

/**
 * Subscribes an account, with all that is stored of the feed unread. Transactions run one at a time over all replicas,
 * so the count still holds when the row goes in.
 */
export async function addSubscription(
  db: Database,
  account: string,
  { address, name }: { readonly address: string; readonly name?: string },
  now: Date,
): Promise<Exclude<Standing, { is: "free" }> | { readonly is: "added"; readonly feedId: string }> {
  const standing = await standingOf(db, account, address);
  if (standing.is !== "free") return standing;
  const [id, feedId] = [uuid(), standing.feedId ?? (await addFeed(db, address, now))];
  await db
    .insertInto("subscriptions")
    .values({ id, account, feedId, name, unreadCount: 0, subscribedAt: now.toISOString() })
    .execute();
  if (standing.feedId) {
    const unreadCount = await addUnread(db, (row) => row("subscriptions.id", "=", id));
    await db.updateTable("subscriptions").set({ unreadCount }).where("id", "=", id).execute();
  }
  return { is: "added", feedId };
}

/** Removes the account's marks too, and with the last subscriber the feed and its entries. */
export async function unsubscribe(context: ExtensionContext, account: string, feedId: string): Promise<void> {
  await writeStep(context, async (db) => {
    const { numDeletedRows } = await db
      .deleteFrom("subscriptions")
      .where((row) => row.and({ account, feedId }))
      .executeTakeFirstOrThrow();
    if (!numDeletedRows) throw noSuchFeed();
    await db
      .deleteFrom("marks")
      .where((row) => row.and({ account, feedId }))
      .execute();
    await dropIfUnused(db, feedId);
  });
  await deleteDropped(context);
}

export function noSuchFeed(): ToolError {
  return new ToolError("not_found", "The account has no feed with that id. Its list of subscriptions has the ids.");
}

/** By title, in one order on every database. */
export async function listSubscriptions(db: Database, account: string): Promise<Subscription[]> {
  const subscriptions = await db
    .selectFrom("subscription_view")
    .innerJoin("feeds", "feeds.id", "feedId")
    .select(["subscriptionId", "feedId", "subscription_view.title", "unreadCount"])
    .select(["address", "siteUrl", "checkedAt", "dueAt", "error"])
    .where("account", "=", account)
    .orderBy("subscriptionId")
    .execute();
  const { compare } = new Intl.Collator("en", { numeric: true });
  return subscriptions.sort((a, b) => compare(a.title, b.title));
}
