import { NIL } from "uuid";
import type { Database, Tables } from "./tables.js";

export type Entry = Omit<Tables["entry_view"], "account" | "content">;

export interface EntryFilter {
  readonly feedIds?: readonly string[];
  readonly entryIds?: readonly string[];
  readonly isRead?: 0;
  readonly isStarred?: 1;
  /** Ids count up with time, so this is the id of no entry in particular. */
  readonly arrivedBefore?: string;
}

/** A place in the order of entries, which is newest first. */
export type Place = Pick<Entry, "publishedAt" | "entryId">;

/** More than a page's worth, and few enough to name in a statement. */
const MOST_DEPARTED = 200;

const COLUMNS = [
  "entryId",
  "feedId",
  "publishedAt",
  "isRead",
  "isStarred",
  "title",
  "summary",
  "url",
  "author",
] as const;

export function comesAfter(a: Place, b: Place): boolean {
  return a.publishedAt === b.publishedAt ? a.entryId < b.entryId : a.publishedAt < b.publishedAt;
}

function entriesOf(db: Database, from: "marks" | "entry_view", account: string, filter: EntryFilter) {
  const { feedIds, entryIds, arrivedBefore, ...marks } = filter;
  return db
    .selectFrom(from as "entry_view")
    .where((row) =>
      row.and([
        row.and({ account, ...marks }),
        ...(feedIds ? [row("feedId", "in", feedIds)] : []),
        ...(entryIds ? [row("entryId", "in", entryIds)] : []),
        ...(arrivedBefore ? [row("entryId", "<", arrivedBefore)] : []),
      ]),
    );
}

export function readEntry(db: Database, account: string, entryId: string): Promise<Entry | undefined> {
  return entriesOf(db, "entry_view", account, { entryIds: [entryId] })
    .select(COLUMNS)
    .executeTakeFirst();
}

export function readBody(
  db: Database,
  entry: Entry,
): Promise<Pick<Tables["entries"], "content" | "markup"> | undefined> {
  return db.selectFrom("entries").select(["content", "markup"]).where("id", "=", entry.entryId).executeTakeFirst();
}

export async function listEntries(
  db: Database,
  account: string,
  filter: EntryFilter,
  after: Place | undefined,
  count: number,
): Promise<Entry[]> {
  // A folder's marks may have to be sorted, which should not drag every text along.
  let marks = entriesOf(db, "marks", account, filter).select("entryId");
  if (after) {
    marks = marks
      .where("publishedAt", "<=", after.publishedAt)
      .where((row) => row("publishedAt", "<", after.publishedAt).or("entryId", "<", after.entryId));
  }
  const first = await marks.orderBy("publishedAt", "desc").orderBy("entryId", "desc").limit(count).execute();
  if (first.length === 0) return [];
  const entries = entriesOf(db, "entry_view", account, { entryIds: first.map(({ entryId }) => entryId) });
  return newestFirst(await entries.select(COLUMNS).execute());
}

export function newestFirst<Some extends Place>(entries: Some[]): Some[] {
  return entries.sort((a, b) => (comesAfter(a, b) ? 1 : -1));
}

export async function countEntries(db: Database, account: string, filter: EntryFilter): Promise<number> {
  const marks = entriesOf(db, "marks", account, filter);
  return Number((await marks.select(({ fn }) => fn.countAll().as("count")).executeTakeFirstOrThrow()).count);
}

/** The id of the account's entry that arrived last. */
export async function newestArrival(db: Database, account: string): Promise<string> {
  const marks = entriesOf(db, "marks", account, {}).select("entryId");
  return (await marks.orderBy("entryId", "desc").limit(1).executeTakeFirst())?.entryId ?? NIL;
}

export async function hasArrivals(db: Database, account: string, filter: EntryFilter, since: string): Promise<boolean> {
  const marks = entriesOf(db, "marks", account, filter).select("entryId");
  return (await marks.where("entryId", ">", since).limit(1).execute()).length > 0;
}

/** The entries that were last read or unstarred, after a moment. */
export async function departedSince(
  db: Database,
  account: string,
  how: "readAt" | "unstarredAt",
  since: string,
): Promise<string[]> {
  const marks = db.selectFrom("marks").select("entryId").where("account", "=", account).where(how, ">", since);
  return (await marks.orderBy(how, "desc").limit(MOST_DEPARTED).execute()).map(({ entryId }) => entryId);
}
