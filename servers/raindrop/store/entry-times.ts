import type { Database } from "./tables.js";

/** The marks go first, so that a run that is interrupted leaves the entry to be found again. */
export async function redate(db: Database, feedId: string, entryId: string, publishedAt: string): Promise<void> {
  const subscribers = db.selectFrom("subscriptions").select("account").where("feedId", "=", feedId);
  await db
    .updateTable("marks")
    .set({ publishedAt })
    .where("account", "in", subscribers)
    .where("entryId", "=", entryId)
    .execute();
  await db.updateTable("entries").set({ publishedAt }).where("id", "=", entryId).execute();
}

/** Gives each entry of a feed that is dated in the future the time when it was first seen, with which its id begins. */
export async function unpinFutureEntries(db: Database, feedId: string, now: Date): Promise<void> {
  const pinned = db.selectFrom("entries").select("id").where("feedId", "=", feedId);
  for (const { id } of await pinned.where("publishedAt", ">", now.toISOString()).execute()) {
    const firstSeen = Number.parseInt(id.replace("-", "").slice(0, 12), 16);
    await redate(db, feedId, id, new Date(Math.min(firstSeen, now.getTime())).toISOString());
  }
}
