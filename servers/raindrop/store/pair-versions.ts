import { type Known, readTraits } from "./known-entries.js";
import type { Traits } from "./likeness.js";
import type { Database } from "./tables.js";

/** An entry as one address of its feed has it. */
export type Version = Pick<Known, "identity" | "family" | "digest"> & { readonly traits: Traits };

export type Held = Version & Known & { readonly feedId: string; readonly isRead: number; readonly isStarred: number };

/** What proves two versions to be one entry, surest first. A site that moves often changes every guid and link. */
const PROOFS: readonly ((version: Version) => (string | null)[])[] = [
  ({ identity, digest }) => [identity, digest],
  ({ identity }) => [identity],
  ({ family, traits }) => [family, traits.title],
  ({ traits }) => [traits.title, traits.date],
  ({ traits }) => [traits.title || "untitled", traits.opening],
];

/** Pairs the entries of two addresses. A proof counts only where just one on each side has it. */
export function pairVersions<Old extends Version, New extends Version>(
  before: readonly Old[],
  after: readonly New[],
): Map<Old, New> {
  const pairs = new Map<Old, New>();
  for (const proof of PROOFS) {
    const taken = new Set(pairs.values());
    const others = byProof(
      after.filter((version) => !taken.has(version)),
      proof,
    );
    for (const [key, old] of byProof(
      before.filter((version) => !pairs.has(version)),
      proof,
    )) {
      const other = others.get(key);
      if (old && other) pairs.set(old, other);
    }
  }
  return pairs;
}

function byProof<Some extends Version>(
  versions: Some[],
  proof: (typeof PROOFS)[number],
): Map<string, Some | undefined> {
  const found = new Map<string, Some | undefined>();
  for (const version of versions) {
    const parts = proof(version);
    const key = parts.join("\0");
    if (parts.every(Boolean)) found.set(key, found.has(key) ? undefined : version);
  }
  return found;
}

/** Every entry that an account has of a feed, in the order of their arrival. */
export async function readHeld(db: Database, account: string, feedId: string): Promise<Held[]> {
  const rows = await db
    .selectFrom("marks")
    .innerJoin("entries", "entries.id", "entryId")
    .select(["id", "entries.feedId", "family", "digest", "markupDigest", "isRead", "isStarred"])
    .select(({ fn }) => fn.coalesce("twinOf", "identity").as("identity"))
    .where("account", "=", account)
    .where("marks.feedId", "=", feedId)
    .orderBy("id")
    .execute();
  const traits = await readTraits(db, rows);
  return rows.flatMap((row) => {
    const own = traits.get(row.id);
    return own ? { ...row, traits: own } : [];
  });
}
