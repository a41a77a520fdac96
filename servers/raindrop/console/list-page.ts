import { type ExtensionContext, ToolError, type Visit } from "toolwright/runtime";
import { v7 as uuid, validate } from "uuid";
import {
  comesAfter,
  departedSince,
  type Entry,
  listEntries,
  newestFirst,
  type Place,
  readEntry,
} from "../store/read-entries.js";
import { type Found, searchEntries } from "../store/search-entries.js";
import { tables } from "../store/tables.js";
import type { Selection } from "./selection.js";

export const PAGE_SIZE: number = 30;

/**
 * What names one page of a list in an address. `at` is when the visitor opened the list. Its rows stay as they were
 * then, so that none slides under the pointer, and the way back from an entry leads to the same place.
 */
export interface PageQuery {
  readonly at: string;
  /** The id of the last entry before it. */
  readonly after?: string;
  readonly cursor?: string;
}

export function pageOf({ query }: Visit): PageQuery {
  return {
    at: query.at && validate(query.at) ? query.at : uuid(),
    after: query.after,
    cursor: query.cursor || undefined,
  };
}

export function pageAfter({ entryId, cursor }: Found, { at }: PageQuery): PageQuery {
  return { at, after: entryId, cursor };
}

/** The rows of a page, and the first of the next if there is one. */
export async function readRows(
  visit: Visit,
  context: ExtensionContext,
  { list, filter: now }: Selection,
  page: PageQuery,
): Promise<Found[]> {
  const { account } = visit;
  const db = tables(context.db);
  const after = page.after ? await requireEntry(visit, context, page.after) : undefined;
  // Another replica's clock may be ahead, so a list that is opened only now is held to no time.
  const filter = { ...now, arrivedBefore: visit.query.at && page.at };
  const { isRead: _, isStarred: __, ...inAnyState } = filter;
  const departed =
    list.state === "all"
      ? []
      : await departedSince(db, account, list.state === "unread" ? "readAt" : "unstarredAt", page.at);

  if (list.q) {
    const found = searchEntries(context, account, list.q, inAnyState, page.cursor);
    const isInState = ({ isRead, isStarred }: Entry) =>
      ({ unread: !isRead, starred: isStarred, all: true })[list.state];
    return firstOf(found, after, (entry) => Boolean(isInState(entry)) || departed.includes(entry.entryId));
  }
  const filters = departed.length > 0 ? [filter, { ...inAnyState, entryIds: departed }] : [filter];
  const rows = await Promise.all(filters.map((each) => listEntries(db, account, each, after, PAGE_SIZE + 1)));
  return newestFirst([...new Map(rows.flat().map((row) => [row.entryId, row])).values()]).slice(0, PAGE_SIZE + 1);
}

async function firstOf(
  found: AsyncIterable<Found>,
  after: Place | undefined,
  isListed: (entry: Entry) => boolean,
): Promise<Found[]> {
  const rows: Found[] = [];
  for await (const entry of found) {
    if ((!after || comesAfter(entry, after)) && isListed(entry) && rows.push(entry) > PAGE_SIZE) break;
  }
  return rows;
}

export async function requireEntry({ account }: Visit, { db }: ExtensionContext, id = ""): Promise<Entry> {
  const found = validate(id) && (await readEntry(tables(db), account, id));
  if (found) return found;
  throw new ToolError("not_found", "None of your feeds has this entry.");
}
