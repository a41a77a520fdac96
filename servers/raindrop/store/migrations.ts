import type { ColumnDefinitionBuilder } from "kysely";
import type { Migration } from "toolwright/runtime";
import { tables } from "./tables.js";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().primaryKey();

const feedsAndEntries: Migration = {
  name: "feeds-and-entries",
  async up(db, { key, text, integer }) {
    await db.schema
      .createTable("feeds")
      .addColumn("id", key, primary)
      .addColumn("addressDigest", key, (column) => column.notNull().unique())
      .addColumn("address", text, required)
      .addColumn("title", text, required)
      .addColumn("siteUrl", text)
      .execute();
    await db.schema
      .createTable("entries")
      .addColumn("id", key, primary)
      .addColumn("feedId", key, required)
      .addColumn("identity", key, required)
      .addColumn("publishedAt", key, required)
      .addColumn("title", text, required)
      .addColumn("url", text)
      .addColumn("author", text)
      .addColumn("summary", text, required)
      .addColumn("content", text, required)
      .addUniqueConstraint("entries_identity", ["feedId", "identity"])
      .execute();
    await db.schema
      .createTable("subscriptions")
      .addColumn("id", key, primary)
      .addColumn("account", key, required)
      .addColumn("feedId", key, required)
      .addColumn("unreadCount", integer, required)
      .addColumn("subscribedAt", key, required)
      .addUniqueConstraint("subscriptions_feed", ["feedId", "account"])
      .execute();
    await db.schema
      .createIndex("subscriptions_newest")
      .on("subscriptions")
      .columns(["account", "subscribedAt", "id"])
      .execute();
    await db.schema
      .createTable("marks")
      .addColumn("account", key, required)
      .addColumn("entryId", key, required)
      .addColumn("feedId", key, required)
      .addColumn("publishedAt", key, required)
      .addColumn("isRead", integer, required)
      .addColumn("isStarred", integer, required)
      .addPrimaryKeyConstraint("marks_entry", ["account", "entryId"])
      .execute();
    for (const filter of [[], ["feedId"], ["isRead"], ["isStarred"]]) {
      const name = ["marks_newest", ...filter].join("_");
      await db.schema
        .createIndex(name)
        .on("marks")
        .columns(["account", ...filter, "publishedAt", "entryId"])
        .execute();
    }

    const subscriptions = tables(db)
      .selectFrom("subscriptions")
      .innerJoin("feeds", "feeds.id", "subscriptions.feedId")
      .select(["subscriptions.id as subscriptionId", "account", "feedId", "title", "unreadCount", "subscribedAt"]);
    await db.schema.createView("subscription_view").as(subscriptions).execute();
    const entries = tables(db)
      .selectFrom("marks")
      .innerJoin("entries", "entries.id", "marks.entryId")
      .select(["account", "entryId", "marks.feedId", "marks.publishedAt", "isRead", "isStarred"])
      .select(["title", "summary", "content", "url", "author"]);
    await db.schema.createView("entry_view").as(entries).execute();
  },
};

export const MIGRATIONS: readonly Migration[] = [feedsAndEntries];
