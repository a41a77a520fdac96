import type { ColumnDefinitionBuilder } from "kysely";
import type { Migration } from "toolwright/runtime";
import { tables } from "./tables.js";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().primaryKey();

/** Each set of filters that `list_entries` takes has an index in its order, so no page reads a row that it skips. */
const ENTRY_FILTERS = [[], ["isRead"], ["isStarred"], ["feedId"], ["feedId", "isRead"], ["feedId", "isStarred"]];

function index(name: string, table: string, columns: string[]): Migration {
  return { name, up: (db) => db.schema.createIndex(name).on(table).columns(columns).execute() };
}

function column(table: string, name: string, type: "shortKey" | "text"): Migration {
  return {
    name: `${table}_${name}`,
    up: (db, types) => db.schema.alterTable(table).addColumn(name, types[type]).execute(),
  };
}

/** Each feed is then read once in full. */
function forgetValidators(name: string): Migration {
  return {
    name,
    up: async (db) => void (await tables(db).updateTable("feeds").set({ etag: null, lastModified: null }).execute()),
  };
}

/** Each is one statement or can be repeated, because MySQL cannot roll back the first half of one that is interrupted. */
export const MIGRATIONS: readonly Migration[] = [
  {
    name: "feeds",
    up: (db, { shortKey, text, integer }) =>
      db.schema
        .createTable("feeds")
        .addColumn("id", shortKey, primary)
        .addColumn("addressDigest", shortKey, (column) => column.notNull().unique())
        .addColumn("address", text, required)
        .addColumn("title", text, required)
        .addColumn("siteUrl", text)
        .addColumn("etag", text)
        .addColumn("lastModified", text)
        .addColumn("dueAt", shortKey)
        .addColumn("leasedUntil", shortKey)
        .addColumn("checkedAt", shortKey)
        .addColumn("failures", integer, required)
        .addColumn("error", text)
        .execute(),
  },
  index("feeds_due", "feeds", ["dueAt"]),
  {
    name: "dropped_feeds",
    up: (db, { shortKey }) => db.schema.createTable("dropped_feeds").addColumn("id", shortKey, primary).execute(),
  },
  {
    name: "entries",
    up: (db, { shortKey, text }) =>
      db.schema
        .createTable("entries")
        .addColumn("id", shortKey, primary)
        .addColumn("feedId", shortKey, required)
        .addColumn("identity", shortKey, required)
        .addColumn("digest", shortKey, required)
        .addColumn("publishedAt", shortKey, required)
        .addColumn("title", text, required)
        .addColumn("url", text)
        .addColumn("author", text)
        .addColumn("summary", text, required)
        .addColumn("content", text, required)
        .addUniqueConstraint("entries_identity", ["feedId", "identity"])
        .execute(),
  },
  {
    name: "subscriptions",
    up: (db, { key, shortKey, text, integer }) =>
      db.schema
        .createTable("subscriptions")
        .addColumn("id", shortKey, primary)
        .addColumn("account", key, required)
        .addColumn("feedId", shortKey, required)
        .addColumn("name", text)
        .addColumn("unreadCount", integer, required)
        .addColumn("subscribedAt", shortKey, required)
        .addUniqueConstraint("subscriptions_feed", ["feedId", "account"])
        .execute(),
  },
  index("subscriptions_newest", "subscriptions", ["account", "subscribedAt", "id"]),
  {
    name: "marks",
    up: (db, { key, shortKey, integer }) =>
      db.schema
        .createTable("marks")
        .addColumn("account", key, required)
        .addColumn("entryId", shortKey, required)
        .addColumn("feedId", shortKey, required)
        .addColumn("publishedAt", shortKey, required)
        .addColumn("isRead", integer, required)
        .addColumn("isStarred", integer, required)
        .addPrimaryKeyConstraint("marks_entry", ["account", "entryId"])
        .execute(),
  },
  ...ENTRY_FILTERS.map((filter) =>
    index(["marks_newest", ...filter].join("_"), "marks", ["account", ...filter, "publishedAt", "entryId"]),
  ),
  {
    name: "subscription_view",
    up(db) {
      const subscriptions = tables(db)
        .selectFrom("subscriptions")
        .innerJoin("feeds", "feeds.id", "subscriptions.feedId")
        .select(["subscriptions.id as subscriptionId", "account", "feedId", "unreadCount", "subscribedAt"])
        .select(({ fn }) => fn.coalesce("name", "title").as("title"));
      return db.schema.createView("subscription_view").as(subscriptions).execute();
    },
  },
  {
    name: "entry_view",
    up(db) {
      const entries = tables(db)
        .selectFrom("marks")
        .innerJoin("entries", "entries.id", "marks.entryId")
        .select(["account", "entryId", "marks.feedId", "marks.publishedAt", "isRead", "isStarred"])
        .select(["title", "summary", "content", "url", "author"]);
      return db.schema.createView("entry_view").as(entries).execute();
    },
  },
  column("entries", "twinOf", "shortKey"),
  column("entries", "family", "shortKey"),
  index("entries_by_family", "entries", ["feedId", "family"]),
  // This gives entries their families before any link is edited.
  forgetValidators("forget_validators"),
  column("entries", "markup", "text"),
  column("entries", "markupDigest", "shortKey"),
  forgetValidators("fetch_markup"),
  column("subscriptions", "folder", "text"),
  ...["readAt", "unstarredAt"].flatMap((name) => [
    column("marks", name, "shortKey"),
    index(`marks_by_${name}`, "marks", ["account", name]),
  ]),
];
