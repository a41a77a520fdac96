import type { ConsolePage, ExtensionContext } from "toolwright/runtime";
import { validate } from "uuid";
import { chunksOf } from "../store/chunks.js";
import { isWithin } from "../store/folders.js";
import { markEntry, markFeedRead } from "../store/marks.js";
import { comesAfter, countEntries, hasArrivals, newestArrival, readBody } from "../store/read-entries.js";
import { searchEntries } from "../store/search-entries.js";
import type { Subscription } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";
import { writeStep } from "../store/write-step.js";
import { PAGE_SIZE, pageAfter, pageOf, readRows, requireEntry } from "./list-page.js";
import { progressOf } from "./progress.js";
import { queryOf, type Selection, selectionOf } from "./selection.js";

const unreadIn = (feeds: Subscription[]): number => feeds.reduce((sum, { unreadCount }) => sum + unreadCount, 0);

const entries: ConsolePage = {
  path: "/entries",
  for: "accounts",
  navigation: { label: "Reading", icon: "inbox" },
  async get(visit, context) {
    const { account, query, t } = visit;
    const db = tables(context.db);
    const newest = await newestArrival(db, account);
    const selection = await selectionOf(visit, context);
    const { list, filter, subscriptions, shown, feed, folder } = selection;
    const page = pageOf(visit);
    const found = await readRows(visit, context, selection, page);
    const rows = found.slice(0, PAGE_SIZE);
    const last = found.length > PAGE_SIZE && rows.at(-1);
    const unread = unreadIn(shown);
    const unreadListed = list.state === "starred" ? await countEntries(db, account, { ...filter, isRead: 0 }) : unread;
    const data = {
      list,
      newest,
      here: queryOf(list, page),
      fresh: queryOf(list),
      older: last && queryOf(list, pageAfter(last, page)),
      isLaterPage: Boolean(page.after),
      rows: rows.map((row) => ({
        ...row,
        feedTitle: feedTitleOf(row, selection),
        wasOpen: row.entryId === query.from,
      })),
      error: feed?.error && visit.t(feed.error),
      ...menuOf(selection),
      hasFeeds: subscriptions.length > 0,
      unread,
      unreadListed: rows.length > 0 && unreadListed,
      hasArrivals: query.at && (await hasArrivals(db, account, filter, page.at)),
      // The page is made anew when progress ends, which the schedule must not do to someone who is reading.
      progress: (query.refreshing || (rows.length === 0 && !list.q)) && progressOf(shown, context.now()),
    };
    return { view: "entries", title: feed?.title ?? folder?.label ?? t("Reading"), data };
  },
  /** Marks the list as read, on all its pages, but for what the account has got since it was opened. */
  async post(visit, context) {
    const { account, form, t } = visit;
    const selection = await selectionOf(visit, context);
    const { list, filter, shown } = selection;
    const { at } = pageOf(visit);
    const newest = form.newest && validate(form.newest) && form.newest < at ? form.newest : at;
    const matches = list.q ? await unreadMatches(context, account, list.q, selection) : undefined;
    for (const { feedId, subscriptionId, unreadCount } of shown) {
      if (unreadCount === 0 || subscriptionId > at) continue;
      for (const entryIds of matches ? chunksOf(matches.get(feedId) ?? []) : [undefined]) {
        await writeStep(context, (db) =>
          markFeedRead(db, account, feedId, newest, { isStarred: filter.isStarred, entryIds }),
        );
      }
    }
    return { redirect: `/entries${queryOf(list)}`, notice: t("Marked as read.") };
  },
};

const entry: ConsolePage = {
  path: "/entries/:id",
  for: "accounts",
  async get(visit, context) {
    const entry = await requireEntry(visit, context, visit.params.id);
    const selection = await selectionOf(visit, context);
    const { list } = selection;
    const page = pageOf(visit);
    const rows = await readRows(visit, context, selection, page);
    const [next, last] = [rows.find((row) => comesAfter(row, entry)), rows[PAGE_SIZE - 1]];
    const pageOfNext = last && next === rows[PAGE_SIZE] ? pageAfter(last, page) : page;
    const { content = "", markup } = (await readBody(tables(context.db), entry)) ?? {};
    const data = {
      list,
      back: queryOf(list, page, { from: entry.entryId }),
      entry: { ...entry, feedTitle: feedTitleOf(entry, selection) },
      next: next && { ...next, feedTitle: feedTitleOf(next, selection), query: queryOf(list, pageOfNext) },
      markup,
      paragraphs: !markup && content.split("\n\n").filter(Boolean),
    };
    return { view: "entry", title: entry.title || visit.t("Untitled"), data };
  },
  async post(visit, context) {
    const { account, params, form, query } = visit;
    const { entryId } = await requireEntry(visit, context, params.id);
    const flag = (value: string | undefined) => (value === undefined ? undefined : value === "1");
    await writeStep(context, (db) =>
      markEntry(db, account, entryId, { isRead: flag(form.read), isStarred: flag(form.starred) }),
    );
    // A row's form names its page, whose own address may not say when it was opened.
    return { redirect: query.at && `/entries${queryOf(query)}` };
  },
};

function feedTitleOf(entry: { feedId: string }, { subscriptions }: Selection): string | undefined {
  return subscriptions.find(({ feedId }) => feedId === entry.feedId)?.title;
}

/** Under Unread, the menu leaves out feeds that have nothing to show. */
function menuOf({ list, subscriptions, folders }: Selection): object {
  return {
    folders: folders.map((folder) => ({
      ...folder,
      unreadCount: unreadIn(subscriptions.filter((feed) => isWithin(feed.folder, folder.path))),
    })),
    feeds: subscriptions.filter(
      ({ feedId, unreadCount }) => unreadCount > 0 || list.state !== "unread" || feedId === list.feed,
    ),
  };
}

/** Their ids, by feed. */
async function unreadMatches(
  context: ExtensionContext,
  account: string,
  query: string,
  { filter }: Selection,
): Promise<Map<string, string[]>> {
  const matches = new Map<string, string[]>();
  for await (const { feedId, entryId } of searchEntries(context, account, query, { ...filter, isRead: 0 })) {
    if (!matches.get(feedId)?.push(entryId)) matches.set(feedId, [entryId]);
  }
  return matches;
}

export const READING_PAGES: readonly ConsolePage[] = [entries, entry];
