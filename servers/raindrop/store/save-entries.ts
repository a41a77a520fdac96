import type { ExtensionContext, Transaction } from "toolwright/runtime";
import { v7 as uuid } from "uuid";
import type { ParsedEntry } from "../feed/parse-feed.js";
import { digestOf } from "./digest.js";
import { addUnread } from "./marks.js";
import { type Database, tables } from "./tables.js";
import { writeStep } from "./write-step.js";

interface Change {
  readonly entry: ParsedEntry;
  readonly digest: string;
  /** Set if the entry is stored, and its publisher has edited it since. */
  readonly storedId: string | undefined;
}

/**
 * New entries become unread for every subscriber, and of those with one time the last to come is listed first. Edited
 * ones keep their time and marks. Returns how many are new.
 */
export async function saveEntries(
  context: ExtensionContext,
  feedId: string,
  batches: AsyncIterable<ParsedEntry[]> | Iterable<ParsedEntry[]>,
  signal?: AbortSignal,
): Promise<number> {
  const firstSeen = context.now().toISOString();
  let added = 0;
  for await (const batch of batches) {
    signal?.throwIfAborted();
    if ((await changesIn(tables(context.db), feedId, batch)).length === 0) continue;
    added += await writeStep(context, (_, transaction) => saveBatch(transaction, feedId, batch, firstSeen));
  }
  return added;
}

async function changesIn(db: Database, feedId: string, entries: readonly ParsedEntry[]): Promise<Change[]> {
  if (entries.length === 0) return [];
  const identities = entries.map(({ identity }) => identity);
  const rows = await db
    .selectFrom("entries")
    .select(["id", "identity", "digest"])
    .where("feedId", "=", feedId)
    .where("identity", "in", identities)
    .execute();
  const stored = new Map(rows.map((row) => [row.identity, row]));
  return entries.flatMap((entry) => {
    const digest = digestOf(entry.title, entry.summary, entry.content, entry.url, entry.author);
    const row = stored.get(entry.identity);
    return row?.digest === digest ? [] : [{ entry, digest, storedId: row?.id }];
  });
}

async function saveBatch(
  transaction: Transaction,
  feedId: string,
  entries: readonly ParsedEntry[],
  firstSeen: string,
): Promise<number> {
  const db = tables(transaction.db);
  // Its last subscriber may have left while it was being fetched.
  if (!(await db.selectFrom("feeds").select("id").where("id", "=", feedId).executeTakeFirst())) return 0;
  const added: string[] = [];
  for (const { entry, digest, storedId } of await changesIn(db, feedId, entries)) {
    const { publishedAt, ...text } = entry;
    const id = storedId ?? uuid();
    if (storedId)
      await db
        .updateTable("entries")
        .set({ ...text, digest })
        .where("id", "=", id)
        .execute();
    else {
      await db
        .insertInto("entries")
        .values({ ...text, id, feedId, digest, publishedAt: publishedAt ?? firstSeen })
        .execute();
      added.push(id);
    }
    const { title, summary, content } = entry;
    await transaction.index("entry", id, content.startsWith(summary) ? [title, content] : [title, summary, content]);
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
