import querystring from "node:querystring";
import { type SelectQueryBuilder, sql } from "kysely";
import { linkIdentity } from "../feed/entry-identity.js";
import { MAX_ENTRIES } from "../feed/limits.js";
import { chunksOf } from "./chunks.js";
import { OPENING_LENGTH, type Traits, traitsOf } from "./likeness.js";
import type { Database, Tables } from "./tables.js";

/** A stored entry without its text. */
export type Known = Pick<Tables["entries"], "id" | "identity" | "family" | "digest" | "markupDigest">;

export function knownEntries(db: Database, feedId: string): SelectQueryBuilder<Tables, "entries", Known> {
  return db
    .selectFrom("entries")
    .select(["id", "family", "digest", "markupDigest"])
    .select(({ fn }) => fn.coalesce("twinOf", "identity").as("identity"))
    .where("feedId", "=", feedId);
}

/** The feed's entries that have one of the identities or families, newest first. */
export async function findKnown(
  db: Database,
  feedId: string,
  wanted: Record<"identity" | "family", string[]>,
): Promise<Known[]> {
  const found = new Map<string, Known>();
  for (const column of ["identity", "family"] as const) {
    for (const values of chunksOf([...new Set(wanted[column])])) {
      for (const row of await knownEntries(db, feedId).where(column, "in", values).execute()) found.set(row.id, row);
    }
  }
  return [...found.values()].sort((a, b) => (a.id < b.id ? 1 : -1));
}

/** The newest entries whose family is not recorded, with what is left of their links. */
export function findWithoutFamily(db: Database, feedId: string): Promise<(Known & { url: string | null })[]> {
  return knownEntries(db, feedId)
    .select("url")
    .where("family", "is", null)
    .orderBy("id", "desc")
    .limit(MAX_ENTRIES)
    .execute();
}

/** Whether an entry was stored under this guid. Its identity proves it, given its link as the feed spelled it. */
export function hadGuid({ identity, url }: Known & { url: string | null }, guid: string, base?: string): boolean {
  const spellings = url ? [url, url.replace(/\/$/, ""), querystring.unescape(url)] : [];
  const links = spellings.flatMap((link) => [
    link,
    ...[...link.matchAll(/\//g)].slice(0, 12).flatMap(({ index }) => [link.slice(index), link.slice(index + 1)]),
  ]);
  return [undefined, ...new Set(links)].some((link) => linkIdentity(guid, link, base) === identity);
}

export async function readTraits(db: Database, entries: readonly Known[]): Promise<Map<string, Traits>> {
  const traits = new Map<string, Traits>();
  for (const ids of chunksOf(entries.map(({ id }) => id))) {
    const rows = await db
      .selectFrom("entries")
      .select(["id", "title", "publishedAt"])
      .select(({ fn }) => fn<string>("substr", ["content", sql.lit(1), sql.lit(OPENING_LENGTH)]).as("opening"))
      .where("id", "in", ids)
      .execute();
    for (const { id, title, opening, publishedAt } of rows) traits.set(id, traitsOf(title, opening, publishedAt));
  }
  return traits;
}
