import { type ConsolePage, type ExtensionContext, ToolError, type Visit } from "toolwright/runtime";
import { v7 as uuid, validate } from "uuid";
import { markEntry, markFeedRead } from "../store/marks.js";
import { type Entry, listEntries, readEntry } from "../store/read-entries.js";
import { listSubscriptions, noSuchFeed } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";
import { writeStep } from "../store/write-step.js";
import { explain } from "./explain.js";
import { progressOf } from "./progress.js";
import { selectionOf } from "./selection.js";

const PAGE_SIZE = 30;

const list: ConsolePage = {
  path: "/entries",
  for: "accounts",
  navigation: { label: "Reading", icon: "inbox" },
  async get(visit, context) {
    const { account, query, t } = visit;
    const db = tables(context.db);
    const { state, feed, filter } = selectionOf(visit);
    const subscriptions = await listSubscriptions(db, account);
    const shown = subscriptions.filter(({ feedId }) => feed === undefined || feedId === feed);
    const current = feed === undefined ? undefined : shown[0];
    if (feed !== undefined && !current) throw noSuchFeed();

    const shownAt = uuid();
    const after = query.after ? await requireEntry(visit, context, query.after) : undefined;
    const found = await listEntries(db, account, filter, after, PAGE_SIZE + 1);
    const entries = found.slice(0, PAGE_SIZE);
    const data = {
      state,
      feed,
      shownAt,
      entries,
      current: current && { ...current, error: current.error && explain(visit, current.error) },
      feeds: subscriptions.filter(
        ({ feedId, unreadCount }) => unreadCount > 0 || state !== "unread" || feedId === feed,
      ),
      hasFeeds: subscriptions.length > 0,
      unread: shown.reduce((sum, { unreadCount }) => sum + unreadCount, 0),
      isLaterPage: after !== undefined,
      older: found.length > PAGE_SIZE && entries.at(-1)?.entryId,
      // The page reloads when progress ends, which the schedule must not do to someone who is reading.
      progress: (query.refreshing || entries.length === 0) && progressOf(shown, context.now()),
    };
    return { view: "entries", title: current?.title ?? t("Reading"), data };
  },
  /** Marks as read what had arrived when the page was shown. */
  async post(visit, context) {
    const { account, form } = visit;
    const { feed } = selectionOf(visit);
    const shownAt = form.shownAt && validate(form.shownAt) ? form.shownAt : uuid();
    for (const { feedId, unreadCount } of await listSubscriptions(tables(context.db), account)) {
      if (unreadCount === 0 || (feed !== undefined && feedId !== feed)) continue;
      await writeStep(context, (db) => markFeedRead(db, account, feedId, shownAt));
    }
    return { notice: visit.t("Marked as read.") };
  },
};

const entry: ConsolePage = {
  path: "/entries/:id",
  for: "accounts",
  async get(visit, context) {
    const { state, feed, filter } = selectionOf(visit);
    const entry = await requireEntry(visit, context, visit.params.id);
    const [next] = await listEntries(tables(context.db), visit.account, filter, entry, 1);
    const data = { state, feed, entry, next, paragraphs: entry.content.split("\n\n").filter(Boolean) };
    return { view: "entry", title: entry.title || visit.t("Untitled"), data };
  },
  async post({ account, params: { id = "" }, form }, context) {
    const flag = (value: string | undefined) => (value === undefined ? undefined : value === "1");
    const marks = { isRead: flag(form.read), isStarred: flag(form.starred) };
    if (validate(id) && (await writeStep(context, (db) => markEntry(db, account, id, marks)))) return {};
    throw noSuchEntry();
  },
};

async function requireEntry({ account }: Visit, { db }: ExtensionContext, id = ""): Promise<Entry> {
  const found = validate(id) && (await readEntry(tables(db), account, id));
  if (found) return found;
  throw noSuchEntry();
}

function noSuchEntry(): ToolError {
  return new ToolError("not_found", "None of your feeds has this entry.");
}

export const READING_PAGES: readonly ConsolePage[] = [list, entry];
