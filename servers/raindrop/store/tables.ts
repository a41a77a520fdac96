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
  /** Feeds that lost their last subscriber, and whose entries are still to be deleted. */
  dropped_feeds: { id: string };
  entries: {
    id: string;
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
  };
  subscriptions: {
    id: string;
    account: string;
    feedId: string;
    /** The account's own name for the feed, which other subscribers never see. */
    name: string | null;
    unreadCount: number;
    subscribedAt: string;
  };
  /** One row for each account and entry. It repeats the entry's feed and time, so that every list is one index. */
  marks: { account: string; entryId: string; feedId: string; publishedAt: string; isRead: number; isStarred: number };
  subscription_view: Omit<Tables["subscriptions"], "id" | "name"> & { subscriptionId: string; title: string };
  entry_view: Tables["marks"] & Pick<Tables["entries"], "title" | "url" | "author" | "summary" | "content">;
};

export type Database = Kysely<Tables>;

export function tables(db: Transaction["db"]): Database {
  return db.withTables<Tables>();
}
