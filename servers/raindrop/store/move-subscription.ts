import type { ExtensionContext, Transaction } from "toolwright/runtime";
import { v7 as uuid } from "uuid";
import { chunksOf } from "./chunks.js";
import { digestOf } from "./digest.js";
import type { Listed } from "./listed-entry.js";
import { countAsRead, markEntry } from "./marks.js";
import { type Held, pairVersions, readHeld } from "./pair-versions.js";
import { indexEntry } from "./save-entries.js";
import type { Subscription } from "./subscriptions.js";
import { type Database, tables } from "./tables.js";
import { writeStep } from "./write-step.js";

// A feed's entries are for all who follow its address, now or later. So an entry that only the old address had is
// stored under the subscription's id, where no other account gets it.

type Ids = Pick<Subscription, "subscriptionId" | "feedId">;

const CARRIED_AT_ONCE = 25;

/** Gives a feed with one subscriber another address, which lists `listed`. The feed and its entries keep their ids. */
export async function readdress(
  db: Database,
  account: string,
  { subscriptionId, feedId }: Ids,
  address: string,
  listed: readonly Listed[],
  now: Date,
): Promise<void> {
  const held = await readHeld(db, account, feedId);
  const pairs = pairVersions(held, listed);
  for (const entry of held) {
    const { identity, family } = pairs.get(entry) ?? entry;
    const owner = pairs.has(entry) ? feedId : subscriptionId;
    if (owner === entry.feedId && identity === entry.identity) continue;
    await db
      .updateTable("entries")
      .set({ feedId: owner, identity: entry.id, twinOf: identity, family })
      .where("id", "=", entry.id)
      .execute();
  }
  await db
    .updateTable("feeds")
    .set({ address, addressDigest: digestOf(address), etag: null, lastModified: null, dueAt: now.toISOString() })
    .where("id", "=", feedId)
    .execute();
}

/** Gives an account's new subscription the marks of its old one, and copies of the entries that it lacks. */
export async function carryOver(context: ExtensionContext, account: string, oldFeedId: string, to: Ids): Promise<void> {
  const held = await readHeld(tables(context.db), account, oldFeedId);
  const pairs = pairVersions(held, await readHeld(tables(context.db), account, to.feedId));
  for (const some of chunksOf(held, CARRIED_AT_ONCE)) {
    await writeStep(context, async (db, transaction) => {
      for (const entry of some) {
        const entryId = pairs.get(entry)?.id ?? (await copyEntry(transaction, account, entry, to));
        await markEntry(db, account, entryId, { isRead: entry.isRead === 1, isStarred: entry.isStarred === 1 });
      }
    });
  }
}

async function copyEntry(
  transaction: Transaction,
  account: string,
  held: Held,
  { subscriptionId, feedId }: Ids,
): Promise<string> {
  const [db, id] = [tables(transaction.db), uuid()];
  const entry = await db.selectFrom("entries").selectAll().where("id", "=", held.id).executeTakeFirstOrThrow();
  await db
    .insertInto("entries")
    .values({ ...entry, id, feedId: subscriptionId, identity: id, twinOf: held.identity })
    .execute();
  await indexEntry(transaction, id, entry);
  await db
    .insertInto("marks")
    .values({ account, entryId: id, feedId, publishedAt: entry.publishedAt, isRead: 0, isStarred: 0 })
    .execute();
  await countAsRead(db, account, feedId, -1);
  return id;
}
