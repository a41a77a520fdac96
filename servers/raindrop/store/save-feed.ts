import { createHash } from "node:crypto";
import type { Transaction } from "toolwright/runtime";
import { v7 as uuid } from "uuid";
import type { ParsedFeed } from "../feed/parse-feed.js";
import { tables } from "./tables.js";

/** Stores a feed and its new entries, which become unread for every subscriber. Returns the feed's id. */
export async function saveFeed(
  transaction: Transaction,
  address: string,
  feed: ParsedFeed,
  now: Date,
): Promise<string> {
  const db = tables(transaction.db);
  const addressDigest = createHash("sha256").update(address).digest("hex");
  const known = await db.selectFrom("feeds").select("id").where("addressDigest", "=", addressDigest).executeTakeFirst();
  const feedId = known?.id ?? uuid();
  const about = { title: feed.title || "Untitled feed", siteUrl: feed.siteUrl };
  if (known) await db.updateTable("feeds").set(about).where("id", "=", feedId).execute();
  else
    await db
      .insertInto("feeds")
      .values({ id: feedId, addressDigest, address, ...about })
      .execute();

  const stored = await db.selectFrom("entries").select("identity").where("feedId", "=", feedId).execute();
  const seen = new Set(stored.map(({ identity }) => identity));
  const added = feed.entries.filter(({ identity }) => !seen.has(identity));
  const subscribers = await db.selectFrom("subscriptions").select("account").where("feedId", "=", feedId).execute();
  // Feeds list their newest entry first, and among entries of one time the later id is listed first.
  for (const entry of added.toReversed()) {
    const [entryId, publishedAt] = [uuid(), entry.publishedAt ?? now.toISOString()];
    await db
      .insertInto("entries")
      .values({ ...entry, id: entryId, feedId, publishedAt })
      .execute();
    await transaction.index("entry", entryId, [...new Set([entry.title, entry.summary, entry.content])]);
    for (const { account } of subscribers) {
      await db.insertInto("marks").values({ account, entryId, feedId, publishedAt, isRead: 0, isStarred: 0 }).execute();
    }
  }
  await db
    .updateTable("subscriptions")
    .set((row) => ({ unreadCount: row("unreadCount", "+", added.length) }))
    .where("feedId", "=", feedId)
    .execute();
  return feedId;
}
