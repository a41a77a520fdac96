import type { Visit } from "toolwright/runtime";
import { validate } from "uuid";
import type { EntryFilter } from "../store/read-entries.js";
import { noSuchFeed } from "../store/subscriptions.js";

/** The list that a visitor is reading. Links carry it along, so that the next entry is the next of that list. */
export interface Selection {
  readonly state: keyof typeof STATES;
  readonly feed: string | undefined;
  readonly filter: EntryFilter;
}

const STATES = { unread: { isRead: 0 }, starred: { isStarred: 1 }, all: {} } as const;

export function selectionOf({ query }: Visit): Selection {
  const state = query.state === "starred" || query.state === "all" ? query.state : "unread";
  const feed = query.feed || undefined;
  if (feed !== undefined && !validate(feed)) throw noSuchFeed();
  return { state, feed, filter: { ...STATES[state], feedId: feed } };
}
