import type { Kysely } from "kysely";
import type { Transaction } from "toolwright/runtime";

/** Times are RFC 3339 text in UTC, and flags are 0 or 1, which every database stores and sorts alike. */
export type Tables = {
  feeds: { id: string; addressDigest: string; address: string; title: string; siteUrl: string | null };
  entries: {
    id: string;
    feedId: string;
    identity: string;
    title: string;
    summary: string;
    content: string;
    url: string | null;
    author: string | null;
    publishedAt: string;
  };
  subscriptions: { id: string; account: string; feedId: string; unreadCount: number; subscribedAt: string };
  /** One row for each account and entry. It repeats the entry's feed and time, so that every list is one index. */
  marks: { account: string; entryId: string; feedId: string; publishedAt: string; isRead: number; isStarred: number };
};

export type Database = Kysely<Tables>;

export function tables(db: Transaction["db"]): Database {
  return db.withTables<Tables>();
}
