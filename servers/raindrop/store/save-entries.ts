import type { ExtensionContext, Transaction } from "toolwright/runtime";
import { v7 as uuid } from "uuid";
import type { EntryText, ParsedEntry } from "../feed/parse-feed.js";
import { redate, unpinFutureEntries } from "./entry-times.js";
import { knownEntries } from "./known-entries.js";
import type { Listing } from "./listed-entry.js";
import { addUnread } from "./marks.js";
import { type Match, matchEntries } from "./match-entries.js";
import { type Database, tables } from "./tables.js";
import { writeStep } from "./write-step.js";

type Change = Match & { readonly entry: ParsedEntry };

/**
 * New entries become unread for every subscriber, and of those with one time the last to come is listed first. Edited
 * ones keep their time and marks. Returns how many are new.
 */
export async function saveEntries(
  context: ExtensionContext,
  feedId: string,
  { listed, batches }: Listing,
  { signal, address }: { readonly signal?: AbortSignal; readonly address?: string } = {},
): Promise<number> {
  const firstSeen = context.now().toISOString();
  const matches = await matchEntries(tables(context.db), feedId, listed);
  if (!matches.some(isChange)) return 0;
  // Only a store of format 1 has entries without a family, and it took any date.
  if (matches.some(({ stored }) => stored?.family === null))
    await writeStep(context, (db) => unpinFutureEntries(db, feedId, context.now()));

  let added = 0;
  for await (const batch of batches) {
    signal?.throwIfAborted();
    const changes = matches
      .splice(0, batch.length)
      .map((match, at) => ({ ...match, entry: batch[at] as ParsedEntry }))
      .filter(isChange);
    if (changes.length === 0) continue;
    added += await writeStep(context, async (db, transaction) => {
      // While it was being fetched, its last subscriber may have left, or corrected its address.
      const feed = await db.selectFrom("feeds").select("address").where("id", "=", feedId).executeTakeFirst();
      return feed && feed.address === (address ?? feed.address)
        ? saveBatch(transaction, feedId, changes, firstSeen)
        : 0;
    });
  }
  return added;
}

function isChange({ listed, stored }: Match): boolean {
  return (["digest", "markupDigest", "identity", "family"] as const).some((part) => stored?.[part] !== listed[part]);
}

async function saveBatch(transaction: Transaction, feedId: string, changes: Change[], firstSeen: string) {
  const db = tables(transaction.db);
  const added: string[] = [];
  for (const { entry, listed, stored, hasTwin } of await catchUp(db, feedId, changes)) {
    const { title, summary, content, url, author, markup = null } = entry;
    const { identity, family, digest, markupDigest } = listed;
    // A date in the future would keep the entry above all that come after it.
    const publishedAt = entry.publishedAt !== null && entry.publishedAt < firstSeen ? entry.publishedAt : undefined;
    const id = stored?.id ?? uuid();
    const text = { title, summary, content, url, author, digest };
    const name = hasTwin ? { identity: id, twinOf: identity, family } : { identity, twinOf: null, family };
    if (stored) {
      await db
        .updateTable("entries")
        .set({ ...name, markup, markupDigest, ...(stored.digest !== digest && text) })
        .where("id", "=", id)
        .execute();
      if (stored.family === null && entry.wasMisdated && publishedAt) await redate(db, feedId, id, publishedAt);
    } else {
      await db
        .insertInto("entries")
        .values({ ...name, ...text, markup, markupDigest, id, feedId, publishedAt: publishedAt ?? firstSeen })
        .execute();
      added.push(id);
    }
    if (stored?.digest === digest) continue;
    await indexEntry(transaction, id, entry);
  }
  if (added.length === 0) return 0;
  await addUnread(db, (row) => row("entries.id", "in", added));
  await db
    .updateTable("subscriptions")
    .set((row) => ({ unreadCount: row("unreadCount", "+", added.length) }))
    .where("feedId", "=", feedId)
    .execute();
  return added.length;
}

export function indexEntry(
  transaction: Transaction,
  id: string,
  { title, summary, content }: EntryText,
): Promise<void> {
  return transaction.index("entry", id, content.startsWith(summary) ? [title, content] : [title, summary, content]);
}

/** Entries are matched outside any transaction, and another process may have stored some of them since. */
async function catchUp(db: Database, feedId: string, changes: Change[]): Promise<Change[]> {
  const all = (key: "identity" | "family" | "digest") => changes.map(({ listed }) => listed[key]);
  const known = knownEntries(db, feedId);
  const rows = [
    ...(await known.where("identity", "in", all("identity")).execute()),
    ...(await known.where("family", "in", all("family")).where("digest", "in", all("digest")).execute()),
  ];
  return changes
    .map((change) => {
      const { identity, digest } = change.listed;
      const row = rows.find((row) => row.identity === identity && (row.digest === digest || !change.hasTwin));
      return { ...change, stored: row ?? change.stored };
    })
    .filter(isChange);
}
