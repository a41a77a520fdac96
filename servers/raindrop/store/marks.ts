import { type ExpressionOrFactory, type SqlBool, sql } from "kysely";
import { v7 as uuid } from "uuid";
import type { Database, Tables } from "./tables.js";

export interface Marks {
  readonly isRead?: boolean;
  readonly isStarred?: boolean;
}

/** Gives entries to their feeds' subscribers as unread, for the pairs that `which` picks. Returns how many. */
export async function addUnread(
  db: Database,
  which: ExpressionOrFactory<Tables, "entries" | "subscriptions", SqlBool>,
): Promise<number> {
  const pairs = db
    .selectFrom("entries")
    .innerJoin("subscriptions", "subscriptions.feedId", "entries.feedId")
    .select(["account", "entries.id", "entries.feedId", "publishedAt"])
    .select([sql.lit(0).as("isRead"), sql.lit(0).as("isStarred")])
    .where(which);
  const { numInsertedOrUpdatedRows } = await db
    .insertInto("marks")
    .columns(["account", "entryId", "feedId", "publishedAt", "isRead", "isStarred"])
    .expression(pairs)
    .executeTakeFirstOrThrow();
  return Number(numInsertedOrUpdatedRows ?? 0);
}

/** Changes an account's marks on one entry. Returns whether the account has that entry. */
export async function markEntry(db: Database, account: string, entryId: string, marks: Marks): Promise<boolean> {
  const before = await db
    .selectFrom("marks")
    .select(["feedId", "isRead", "isStarred"])
    .where((row) => row.and({ account, entryId }))
    .executeTakeFirst();
  if (!before) return false;
  const isRead = Number(marks.isRead ?? before.isRead);
  const isStarred = Number(marks.isStarred ?? before.isStarred);
  await db
    .updateTable("marks")
    .set({
      isRead,
      isStarred,
      readAt: isRead > before.isRead ? uuid() : undefined,
      unstarredAt: isStarred < before.isStarred ? uuid() : undefined,
    })
    .where((row) => row.and({ account, entryId }))
    .execute();
  await countAsRead(db, account, before.feedId, isRead - before.isRead);
  return true;
}

/** Marks the entries of a feed as read, or the starred or named ones. Ids count up with time, so none after `newest` is. */
export async function markFeedRead(
  db: Database,
  account: string,
  feedId: string,
  newest: string,
  { isStarred, entryIds }: { readonly isStarred?: 1; readonly entryIds?: readonly string[] } = {},
): Promise<void> {
  const { numUpdatedRows } = await db
    .updateTable("marks")
    .set({ isRead: 1 })
    .where((row) => row.and({ account, feedId, isRead: 0, isStarred }))
    .where("entryId", "<=", newest)
    .$if(entryIds !== undefined, (marks) => marks.where("entryId", "in", entryIds ?? []))
    .executeTakeFirstOrThrow();
  await countAsRead(db, account, feedId, Number(numUpdatedRows));
}

export async function countAsRead(db: Database, account: string, feedId: string, count: number): Promise<void> {
  await db
    .updateTable("subscriptions")
    .set((row) => ({ unreadCount: row("unreadCount", "-", count) }))
    .where((row) => row.and({ account, feedId }))
    .execute();
}
