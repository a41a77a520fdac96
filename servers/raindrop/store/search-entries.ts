import type { ExtensionContext } from "toolwright/runtime";
import type { Fields } from "../../../generated/raindrop/records/entry.js";
import type { Entry, EntryFilter } from "./read-entries.js";

/** Rows come with their whole text. */
const READ_AT_ONCE = 32;

/** `cursor` starts the same search again a little before this entry. */
export type Found = Entry & { readonly cursor?: string };

/** What the tools' search finds, newest first. It compares with one value only, so a folder's feeds are picked here. */
export async function* searchEntries(
  context: ExtensionContext,
  account: string,
  query: string,
  filter: EntryFilter,
  from?: string,
): AsyncGenerator<Found> {
  const { feedIds, arrivedBefore } = filter;
  const where = {
    feedId: feedIds?.length === 1 ? feedIds[0] : undefined,
    isRead: filter.isRead === 0 ? false : undefined,
    isStarred: filter.isStarred === 1 ? true : undefined,
  };
  const records = context.records<{ entry: Fields }>(account);
  let cursor = from;
  do {
    const page = await records.list(["entry"], { query, where, order: "-publishedAt", limit: READ_AT_ONCE, cursor });
    for (const { id: entryId, fields, snippet } of page.items) {
      const { feedId, publishedAt, title, url = null, author = null } = fields;
      if ((feedIds && !feedIds.includes(feedId)) || (arrivedBefore && entryId > arrivedBefore)) continue;
      const marks = { isRead: Number(fields.isRead), isStarred: Number(fields.isStarred) };
      const summary = snippet && snippet !== title ? snippet : fields.summary;
      yield { entryId, feedId, publishedAt, title, summary, url, author, ...marks, cursor };
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
