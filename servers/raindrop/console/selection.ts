import { type ExtensionContext, ToolError, type Visit } from "toolwright/runtime";
import { validate } from "uuid";
import { type Folder, foldersOf, isWithin } from "../store/folders.js";
import type { EntryFilter } from "../store/read-entries.js";
import { listSubscriptions, noSuchFeed, type Subscription } from "../store/subscriptions.js";
import { tables } from "../store/tables.js";

const STATES = { unread: { isRead: 0 }, starred: { isStarred: 1 }, all: {} } as const;

/** As for the tools. */
const QUERY_START = /^.{0,200}/su;

/** What names a list in an address. Links carry it along, so that the next entry is the next of that list. */
export interface ListQuery {
  readonly state: keyof typeof STATES;
  readonly feed?: string;
  readonly folder?: string;
  readonly q?: string;
}

/** The list that a visitor is reading. */
export interface Selection {
  readonly list: ListQuery;
  readonly filter: EntryFilter;
  readonly subscriptions: Subscription[];
  readonly folders: Folder[];
  /** The feeds whose entries it has. */
  readonly shown: Subscription[];
  readonly feed?: Subscription;
  readonly folder?: Folder;
}

export async function selectionOf({ account, query }: Visit, { db }: ExtensionContext): Promise<Selection> {
  const state = query.state === "starred" || query.state === "all" ? query.state : "unread";
  const subscriptions = await listSubscriptions(tables(db), account);
  const folders = foldersOf(subscriptions);
  // One menu offers both feeds and folders.
  const chosen = query.feed || query.folder || query.in;
  const feed = subscriptions.find(({ feedId }) => feedId === chosen);
  const folder = folders.find(({ id }) => id === chosen);
  if (chosen && !feed && !folder) {
    throw query.feed || validate(chosen)
      ? noSuchFeed()
      : new ToolError("not_found", "None of your feeds is in this folder.");
  }
  const shown = feed ? [feed] : subscriptions.filter((each) => isWithin(each.folder, folder?.path ?? []));
  const list = {
    state,
    feed: feed?.feedId,
    folder: folder?.id,
    q: QUERY_START.exec(query.q?.trim() ?? "")?.[0],
  } as const;
  const filter = { ...STATES[state], feedIds: chosen ? shown.map(({ feedId }) => feedId) : undefined };
  return { list, filter, subscriptions, folders, shown, feed, folder };
}

/** The query of an address, from its `?`. */
export function queryOf(...parts: object[]): string {
  const given = Object.entries<string>(Object.assign({}, ...parts)).filter(([, value]) => value);
  return `?${new URLSearchParams(given)}`;
}
