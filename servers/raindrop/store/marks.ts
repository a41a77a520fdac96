import type { Database } from "./tables.js";

export interface Marks {
  readonly isRead?: boolean;
  readonly isStarred?: boolean;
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
  await db
    .updateTable("marks")
    .set({ isRead, isStarred: Number(marks.isStarred ?? before.isStarred) })
    .where((row) => row.and({ account, entryId }))
    .execute();
  await db
    .updateTable("subscriptions")
    .set((row) => ({ unreadCount: row("unreadCount", "+", before.isRead - isRead) }))
    .where((row) => row.and({ account, feedId: before.feedId }))
    .execute();
  return true;
}
