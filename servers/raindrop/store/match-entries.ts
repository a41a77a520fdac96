import { setImmediate } from "node:timers/promises";
import { MAX_ENTRIES } from "../feed/limits.js";
import { findKnown, findWithoutFamily, hadGuid, type Known, readTraits } from "./known-entries.js";
import { commonTo, likeness, type Traits } from "./likeness.js";
import type { Listed } from "./listed-entry.js";
import type { Database } from "./tables.js";

// An entry's family is the entries with its guid, or without a guid those with its identity. Its twins are those with
// its identity: several posts under one guid and link. A listed entry can only be a stored one of its family.

export interface Match {
  readonly listed: Listed;
  /** None if it is new. */
  readonly stored: Known | undefined;
  readonly hasTwin: boolean;
}

class Pairs {
  readonly stored = new Map<Listed, Known>();
  readonly #taken = new Set<string>();

  isFree = ({ id }: Known): boolean => !this.#taken.has(id);
  isOpen = (entry: Listed): boolean => !this.stored.has(entry);

  add(entry: Listed, row: Known | undefined): void {
    if (!row || !this.isOpen(entry) || !this.isFree(row)) return;
    this.stored.set(entry, row);
    this.#taken.add(row.id);
  }
}

/** Says which stored entry each listed one is. It takes the whole feed, since the surest pairs must be made first. */
export async function matchEntries(db: Database, feedId: string, listed: readonly Listed[]): Promise<Match[]> {
  const known = await findKnown(db, feedId, {
    identity: listed.flatMap(({ identity, misread }) => [identity, misread?.identity ?? identity]),
    family: listed.map(({ family }) => family),
  });
  const versions = new Map(known.map((row) => [row.identity + row.digest, row]));
  const [storedAs, listedAs] = [groupBy(known, (row) => row.identity), groupBy(listed, (entry) => entry.identity)];
  const pairs = new Pairs();

  // Unchanged.
  for (const entry of listed) pairs.add(entry, versions.get(entry.identity + entry.digest));
  for (const entry of listed)
    pairs.add(entry, entry.misread && versions.get(entry.misread.identity + entry.misread.digest));
  // Edited, and alone under its identity.
  for (const entry of listed) {
    const rows = storedAs.get(entry.identity) ?? storedAs.get(entry.misread?.identity ?? "");
    if (rows?.length === 1 && listedAs.get(entry.identity)?.length === 1) pairs.add(entry, rows[0]);
  }
  // Edited among twins, or given another link.
  if (listed.some(pairs.isOpen)) await pairRelatives(db, feedId, listed, known, pairs);

  return listed.map((entry) => {
    const stored = pairs.stored.get(entry);
    const hasTwin =
      listedAs.get(entry.identity)?.length !== 1 ||
      (storedAs.get(entry.identity) ?? []).some(({ id }) => id !== stored?.id);
    return { listed: entry, stored, hasTwin };
  });
}

async function pairRelatives(db: Database, feedId: string, listed: readonly Listed[], known: Known[], pairs: Pairs) {
  const familyOf = new Map(listed.map(({ identity, family }) => [identity, family]));
  const free = groupBy(known.filter(pairs.isFree), (row) => row.family ?? familyOf.get(row.identity) ?? "");
  for (const [family, row] of await relativesWithoutFamily(db, feedId, listed.filter(pairs.isOpen), pairs)) {
    if (!familyOf.has(row.identity)) free.set(family, [...(free.get(family) ?? []), row]);
  }
  for (const [family, entries] of groupBy(listed, (entry) => entry.family)) {
    const rows = free.get(family)?.slice(0, MAX_ENTRIES);
    if (rows && entries.some(pairs.isOpen)) await pairByLikeness(entries, rows, await readTraits(db, rows), pairs);
  }
}

/** Stores of format 1 have no families. Such an entry is looked for by its words, and must prove to have the guid. */
async function relativesWithoutFamily(db: Database, feedId: string, open: Listed[], pairs: Pairs) {
  const withGuid = open.filter(({ guid }) => guid);
  const rows = withGuid.length > 0 ? (await findWithoutFamily(db, feedId)).filter(pairs.isFree) : [];
  const traits = await readTraits(db, rows);
  const [titled, opening] = (["title", "opening"] as const).map(
    (trait) => new Map(withGuid.filter(({ traits }) => traits[trait]).map((entry) => [entry.traits[trait], entry])),
  );
  const relatives: [family: string, row: Known][] = [];
  for (const row of rows) {
    const words = traits.get(row.id);
    const suspects = [titled?.get(words?.title ?? ""), opening?.get(words?.opening ?? "")].flatMap((one) => one ?? []);
    if (suspects.length > 0) await setImmediate();
    const relative = suspects.find(({ guid = "", base }) => hadGuid(row, guid, base));
    if (relative) relatives.push([relative.family, row]);
  }
  return relatives;
}

async function pairByLikeness(entries: Listed[], rows: Known[], traits: Map<string, Traits>, pairs: Pairs) {
  // Copies of one entry, which format 1 made of an edited link, count once.
  const distinct = new Map([...traits.values()].map((stored) => [`${stored.title}\0${stored.opening}`, stored]));
  const common = new Set([...commonTo(entries.map((entry) => entry.traits)), ...commonTo(distinct.values())]);

  async function nearest(entry: Listed) {
    // A family may have thousands on either side, and the server has calls to answer.
    await setImmediate();
    let best: { row?: Known; score: number } = { score: Number.MIN_SAFE_INTEGER };
    for (const row of rows) {
      const stored = pairs.isFree(row) && traits.get(row.id);
      if (!stored) continue;
      const own = entry.wasMisdated && row.family === null ? { ...entry.traits, date: "" } : entry.traits;
      const hasSameLink = row.identity === entry.identity;
      const score = likeness(own, stored, common, hasSameLink);
      if (score !== undefined && score + Number(hasSameLink) > best.score)
        best = { row, score: score + Number(hasSameLink) };
    }
    return { entry, ...best };
  }

  const claims = [];
  for (const entry of entries.filter(pairs.isOpen)) claims.push(await nearest(entry));
  for (const { entry, row } of claims.sort((a, b) => b.score - a.score)) {
    pairs.add(entry, row && !pairs.isFree(row) ? (await nearest(entry)).row : row);
  }
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}
