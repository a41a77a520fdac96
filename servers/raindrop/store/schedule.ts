import type { FeedError } from "../feed/feed-error.js";
import { digestOf } from "./digest.js";
import type { Database, Tables } from "./tables.js";

const MINUTE_MS = 60_000;
const INTERVAL_MS = 30 * MINUTE_MS;
const BACK_OFF_MS = { first: 5 * MINUTE_MS, most: 240 * MINUTE_MS };
/** Longer than a download and its wait for the parser. Only a process that was killed lets a lease run out. */
const LEASE_MS = 10 * MINUTE_MS;

export type LeasedFeed = Pick<Tables["feeds"], "id" | "address" | "etag" | "lastModified" | "dueAt" | "failures">;

/** What a feed says of itself. It is stored after its entries, since the validators promise that those are there. */
export type Details = Partial<Pick<Tables["feeds"], "title" | "siteUrl" | "etag" | "lastModified">>;

const after = (time: Date, ms: number): string => new Date(time.getTime() + ms).toISOString();

/** The feed that has been due the longest, of those that no process is fetching. */
export async function firstDue(db: Database, now: Date): Promise<string | undefined> {
  const time = now.toISOString();
  const feed = await db
    .selectFrom("feeds")
    .select("id")
    .where("dueAt", "<=", time)
    .where((row) => row("leasedUntil", "is", null).or("leasedUntil", "<=", time))
    .orderBy("dueAt")
    .limit(1)
    .executeTakeFirst();
  return feed?.id;
}

/** Keeps the schedule of every process away from a feed. Gives nothing if the feed is gone. */
export async function lease(db: Database, id: string, now: Date): Promise<LeasedFeed | undefined> {
  await db
    .updateTable("feeds")
    .set({ leasedUntil: after(now, LEASE_MS) })
    .where("id", "=", id)
    .execute();
  return db
    .selectFrom("feeds")
    .select(["id", "address", "etag", "lastModified", "dueAt", "failures"])
    .where("id", "=", id)
    .executeTakeFirst();
}

export function release(db: Database, feed: LeasedFeed): Promise<void> {
  return endLease(db, feed, {});
}

export function recordSuccess(db: Database, feed: LeasedFeed, details: Details, now: Date): Promise<void> {
  return endLease(db, feed, { ...details, ...checked(feed, now, INTERVAL_MS), failures: 0, error: null });
}

export function recordFailure(db: Database, feed: LeasedFeed, error: FeedError, now: Date): Promise<void> {
  const wanted = Math.max(BACK_OFF_MS.first * 2 ** feed.failures, (error.retryAfterSeconds ?? 0) * 1000);
  const times = checked(feed, now, Math.min(wanted, BACK_OFF_MS.most));
  return endLease(db, feed, { ...times, failures: feed.failures + 1, error: error.message });
}

function checked({ dueAt }: LeasedFeed, now: Date, waitMs: number): Pick<Tables["feeds"], "checkedAt" | "dueAt"> {
  return { checkedAt: now.toISOString(), dueAt: dueAt && after(now, waitMs) };
}

/** What was learnt of an address says nothing of the one that has since taken its place. */
async function endLease(db: Database, { id, address }: LeasedFeed, changes: Partial<Tables["feeds"]>): Promise<void> {
  await db
    .updateTable("feeds")
    .set({ ...changes, leasedUntil: null })
    .where((row) => row.and({ id, addressDigest: digestOf(address) }))
    .execute();
}

/** Makes an account's feeds due, or some of them, but none that was checked in the last minute. Returns how many. */
export async function hurry(
  db: Database,
  account: string,
  feedIds: readonly string[] | undefined,
  now: Date,
): Promise<number> {
  const own = db
    .selectFrom("subscriptions")
    .select("feedId")
    .where("account", "=", account)
    .$if(feedIds !== undefined, (own) => own.where("feedId", "in", feedIds ?? []));
  const { numUpdatedRows } = await db
    .updateTable("feeds")
    .set({ dueAt: now.toISOString() })
    .where("id", "in", own)
    .where("dueAt", ">", now.toISOString())
    .where("checkedAt", "<", after(now, -MINUTE_MS))
    .executeTakeFirstOrThrow();
  return Number(numUpdatedRows);
}
