import type { ExtensionContext } from "toolwright/runtime";
import { v7 as uuid } from "uuid";
import { isFile } from "../feed/feed-url.js";
import { digestOf } from "./digest.js";
import { type Database, tables } from "./tables.js";
import { writeStep } from "./write-step.js";

const DELETED_AT_ONCE = 200;

export async function findFeed(db: Database, address: string): Promise<string | undefined> {
  const feed = await db
    .selectFrom("feeds")
    .select("id")
    .where("addressDigest", "=", digestOf(address))
    .executeTakeFirst();
  return feed?.id;
}

/** Stores a feed that is due at once, and named after its site or file until it has been read. Returns its id. */
export async function addFeed(db: Database, address: string, now: Date): Promise<string> {
  const id = uuid();
  const known = isFile(address)
    ? { title: "Untitled feed" }
    : { title: new URL(address).host, dueAt: now.toISOString() };
  await db
    .insertInto("feeds")
    .values({ id, addressDigest: digestOf(address), address, failures: 0, ...known })
    .execute();
  return id;
}

/** Forgets a feed that nobody subscribes to any more. Its entries, which may be many, are left to `deleteDropped`. */
export async function dropIfUnused(db: Database, feedId: string): Promise<void> {
  const subscriber = await db
    .selectFrom("subscriptions")
    .select("id")
    .where("feedId", "=", feedId)
    .limit(1)
    .executeTakeFirst();
  if (subscriber) return;
  await db.deleteFrom("feeds").where("id", "=", feedId).execute();
  await db.insertInto("dropped_feeds").values({ id: feedId }).execute();
}

/** Deletes the entries of every dropped feed, also of one that an interrupted process left behind. */
export async function deleteDropped(context: ExtensionContext, signal?: AbortSignal): Promise<void> {
  for (const { id: feedId } of await tables(context.db).selectFrom("dropped_feeds").select("id").execute()) {
    for (let isLeft = true; isLeft && !signal?.aborted; ) {
      isLeft = await writeStep(context, async (db, transaction) => {
        const entries = await db
          .selectFrom("entries")
          .select("id")
          .where("feedId", "=", feedId)
          .limit(DELETED_AT_ONCE)
          .execute();
        const ids = entries.map(({ id }) => id);
        for (const id of ids) await transaction.index("entry", id, []);
        if (ids.length > 0) await db.deleteFrom("entries").where("id", "in", ids).execute();
        else await db.deleteFrom("dropped_feeds").where("id", "=", feedId).execute();
        return ids.length > 0;
      });
    }
  }
}
