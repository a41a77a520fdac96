import { sql } from "kysely";
import { v7 as uuid } from "uuid";
import type { Database } from "./tables.js";

/** Subscribes an account, with all of the feed's entries unread. Subscribing again changes nothing. */
export async function addSubscription(db: Database, account: string, feedId: string, now: Date): Promise<void> {
  const known = await db
    .selectFrom("subscriptions")
    .select("id")
    .where((row) => row.and({ account, feedId }))
    .executeTakeFirst();
  if (known) return;
  const entries = db
    .selectFrom("entries")
    .select([
      sql.val(account).as("account"),
      "id",
      "feedId",
      "publishedAt",
      sql.lit(0).as("isRead"),
      sql.lit(0).as("isStarred"),
    ])
    .where("feedId", "=", feedId);
  const { numInsertedOrUpdatedRows } = await db
    .insertInto("marks")
    .columns(["account", "entryId", "feedId", "publishedAt", "isRead", "isStarred"])
    .expression(entries)
    .executeTakeFirstOrThrow();
  const unreadCount = Number(numInsertedOrUpdatedRows);
  await db
    .insertInto("subscriptions")
    .values({ id: uuid(), account, feedId, unreadCount, subscribedAt: now.toISOString() })
    .execute();
}
