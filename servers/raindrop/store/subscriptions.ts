import { type ExtensionContext, ToolError } from "toolwright/runtime";
import { v7 as uuid } from "uuid";
import { addFeed, deleteDropped, dropIfUnused, findFeed } from "./feeds.js";
import { type FolderPath, storedFolder } from "./folders.js";
import { addUnread } from "./marks.js";
import type { Database, Tables } from "./tables.js";
import { writeStep } from "./write-step.js";

const MAX_SUBSCRIPTIONS = 1000;

export const TOO_MANY: string = "An account has at most 1,000 subscriptions. Unsubscribe from some first.";

export type Subscription = Omit<Tables["subscription_view"], "account" | "subscribedAt"> &
  Pick<Tables["feeds"], "address" | "siteUrl" | "checkedAt" | "dueAt" | "error"> &
  Pick<Tables["subscriptions"], "name"> & { folder: FolderPath };

/** How one account keeps a feed. No other subscriber sees it. */
export interface Filing {
  readonly name?: string | null;
  readonly folder?: FolderPath;
}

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
  { address, ...filing }: { readonly address: string } & Filing,
  now: Date,
): Promise<Exclude<Standing, { is: "free" }> | { readonly is: "added"; readonly feedId: string }> {
  const standing = await standingOf(db, account, address);
  if (standing.is !== "free") return standing;
  const feedId = standing.feedId ?? (await addFeed(db, address, now));
  await insertSubscription(db, account, feedId, filing, now);
  return { is: "added", feedId };
}

/** As `addSubscription`, but it asks for no room. Returns the subscription's id. */
export async function insertSubscription(
  db: Database,
  account: string,
  feedId: string,
  { name, folder }: Filing,
  now: Date,
): Promise<string> {
  const id = uuid();
  await db
    .insertInto("subscriptions")
    .values({
      id,
      account,
      feedId,
      name,
      folder: storedFolder(folder),
      unreadCount: 0,
      subscribedAt: now.toISOString(),
    })
    .execute();
  const unreadCount = await addUnread(db, (row) => row("subscriptions.id", "=", id));
  if (unreadCount > 0) await db.updateTable("subscriptions").set({ unreadCount }).where("id", "=", id).execute();
  return id;
}

export async function refile(db: Database, account: string, feedId: string, { name, folder }: Filing): Promise<void> {
  await db
    .updateTable("subscriptions")
    .set({ name, folder: folder && storedFolder(folder) })
    .where((row) => row.and({ account, feedId }))
    .execute();
}

/** Removes the account's marks too, and with the last subscriber the feed and its entries. */
export async function unsubscribe(context: ExtensionContext, account: string, feedId: string): Promise<void> {
  if ((await writeStep(context, (db) => removeSubscriptions(db, account, feedId))) === 0) throw noSuchFeed();
  await deleteDropped(context);
}

/** Removes one of an account's subscriptions or all, and leaves their entries to `deleteDropped`. Returns how many. */
export async function removeSubscriptions(db: Database, account: string, feedId?: string): Promise<number> {
  const own = await db
    .selectFrom("subscriptions")
    .select(["id", "feedId"])
    .where((row) => row.and({ account, feedId }))
    .execute();
  for (const table of ["subscriptions", "marks"] as const) {
    await db
      .deleteFrom(table)
      .where((row) => row.and({ account, feedId }))
      .execute();
  }
  for (const { id, feedId } of own) {
    await db.insertInto("dropped_feeds").values({ id }).execute();
    await dropIfUnused(db, feedId);
  }
  return own.length;
}

export function noSuchFeed(): ToolError {
  return new ToolError("not_found", "The account has no feed with that id. Its list of subscriptions has the ids.");
}

/** By title, in one order on every database. */
export async function listSubscriptions(db: Database, account: string): Promise<Subscription[]> {
  const subscriptions = await db
    .selectFrom("subscriptions")
    .innerJoin("feeds", "feeds.id", "feedId")
    .select(["subscriptions.id as subscriptionId", "feedId", "name", "title", "folder", "unreadCount"])
    .select(["address", "siteUrl", "checkedAt", "dueAt", "error"])
    .where("account", "=", account)
    .orderBy("subscriptions.id")
    .execute();
  const { compare } = new Intl.Collator("en", { numeric: true });
  return subscriptions
    .map((feed) => ({ ...feed, title: feed.name ?? feed.title, folder: JSON.parse(feed.folder ?? "[]") }))
    .sort((a, b) => compare(a.title, b.title));
}
