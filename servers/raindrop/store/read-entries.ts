import type { Database, Tables } from "./tables.js";

export type Entry = Omit<Tables["entry_view"], "account"> & { feedTitle: string };

export interface EntryFilter {
  readonly feedId?: string;
  readonly isRead?: 0;
  readonly isStarred?: 1;
}

/** A place in the order of entries, which is newest first. */
export type Place = Pick<Entry, "publishedAt" | "entryId">;

function entriesOf(db: Database, account: string, filter: EntryFilter) {
  return db
    .selectFrom("entry_view")
    .select(["entryId", "feedId", "publishedAt", "isRead", "isStarred", "title", "summary", "url", "author"])
    .select((row) =>
      row
        .selectFrom("subscription_view as own")
        .select("own.title")
        .where("own.account", "=", account)
        .whereRef("own.feedId", "=", "entry_view.feedId")
        .$asScalar()
        .$notNull()
        .as("feedTitle"),
    )
    .where((row) => row.and({ account, ...filter }));
}

export function readEntry(db: Database, account: string, entryId: string): Promise<Entry | undefined> {
  return entriesOf(db, account, {}).select("content").where("entryId", "=", entryId).executeTakeFirst();
}

export function listEntries(
  db: Database,
  account: string,
  filter: EntryFilter,
  after: Place | undefined,
  count: number,
): Promise<Omit<Entry, "content">[]> {
  let entries = entriesOf(db, account, filter);
  if (after) {
    entries = entries
      .where("publishedAt", "<=", after.publishedAt)
      .where((row) => row("publishedAt", "<", after.publishedAt).or("entryId", "<", after.entryId));
  }
  return entries.orderBy("publishedAt", "desc").orderBy("entryId", "desc").limit(count).execute();
}
