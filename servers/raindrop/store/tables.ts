import type { Kysely } from "kysely";
import type { Transaction } from "toolwright/runtime";

/** Times are RFC 3339 text in UTC, and flags are 0 or 1, which every database stores and sorts alike. */
export type Tables = {
  feeds: {
    id: string;
    addressDigest: string;
    /** It may hold a password or a key, so it is never logged. */
    address: string;
    title: string;
    siteUrl: string | null;
    etag: string | null;
    lastModified: string | null;
    /** When the schedule fetches it next. A file has no such time, since only a command may read one. */
    dueAt: string | null;
    /** Until then, one process is fetching it and the schedule of every other leaves it alone. */
    leasedUntil: string | null;
    checkedAt: string | null;
    /** In a row. */
    failures: number;
    error: string | null;
  };
  /** Feeds that lost their last subscriber, and subscriptions that have ended, whose entries are still to be deleted. */
  dropped_feeds: { id: string };
  entries: {
    id: string;
    /** Or the id of the one subscription that has kept the entry from an earlier address. */
    feedId: string;
    /** What it is published under. It is unique in the feed, so a twin has its own id here. */
    identity: string;
    /** The identity that it shares with other posts. */
    twinOf: string | null;
    /** Of its guid, or else its identity. An entry from a store of format 1 has none until a refresh finds it. */
    family: string | null;
    /** Of what the publisher may edit, so that a refresh need not read the text to compare it. */
    digest: string;
    publishedAt: string;
    title: string;
    url: string | null;
    author: string | null;
    summary: string;
    content: string;
    /** The content as clean HTML, for the console. */
    markup: string | null;
    /** Apart from `digest`, so that a change of markup alone leaves no doubt about which entry this is. */
    markupDigest: string | null;
  };
  subscriptions: {
    id: string;
    account: string;
    feedId: string;
    /** The account's own name for the feed, which other subscribers never see. */
    name: string | null;
    /** The names of its folder and of those around it, outermost first, as JSON. */
    folder: string | null;
    unreadCount: number;
    subscribedAt: string;
  };
  /** One row for each account and entry. It repeats the entry's feed and time, so that every list is one index. */
  marks: {
    account: string;
    entryId: string;
    feedId: string;
    publishedAt: string;
    isRead: number;
    isStarred: number;
    /** When it last left Unread or Starred, as a UUID that counts up with time. A list that is open still shows it. */
    readAt: string | null;
    unstarredAt: string | null;
  };
  subscription_view: Omit<Tables["subscriptions"], "id" | "name" | "folder"> & {
    subscriptionId: string;
    title: string;
  };
  entry_view: Omit<Tables["marks"], "readAt" | "unstarredAt"> &
    Pick<Tables["entries"], "title" | "url" | "author" | "summary" | "content">;
};

export type Database = Kysely<Tables>;

export function tables(db: Transaction["db"]): Database {
  return db.withTables<Tables>();
}
