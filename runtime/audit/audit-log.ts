import type { Store } from "../store/store.js";
import type { AuditRow, Database } from "../store/tables.js";

export type Entry = Omit<AuditRow, "seq" | "tick">;

/** How many entries each share keeps. They are apart so that a flood of one kind cannot push out another. */
const KEPT = { writes: 50_000, reads: 50_000, refusals: 10_000, admissions: 10_000 } as const;
const PRUNE_EVERY = 256;

export type Share = keyof typeof KEPT;

const appended: Record<Share, number> = { writes: 0, reads: 0, refusals: 0, admissions: 0 };
let tick = 0;

export async function appendEntry(db: Database, share: Share, entry: Entry): Promise<void> {
  const table = `tw_audit_${share}` as const;
  if (appended[share]++ % PRUNE_EVERY === 0) {
    const newest = await db.selectFrom(table).select("seq").orderBy("seq", "desc").limit(1).executeTakeFirst();
    if (newest && newest.seq > KEPT[share])
      await db
        .deleteFrom(table)
        .where("seq", "<=", newest.seq - KEPT[share])
        .execute();
  }
  await db
    .insertInto(table)
    .values({ ...entry, tick: tick++ })
    .execute();
}

/** The newest `limit` entries of all shares, oldest first. */
export async function readEntries(store: Store, limit = Number.MAX_SAFE_INTEGER): Promise<Entry[]> {
  const shares = await Promise.all(
    (Object.keys(KEPT) as Share[]).map((share) =>
      (share === "writes" ? store.reader : store.activity)
        .selectFrom(`tw_audit_${share}`)
        .selectAll()
        .orderBy("seq", "desc")
        .limit(limit)
        .execute(),
    ),
  );
  return shares
    .flat()
    .sort((a, b) => (a.time === b.time ? a.tick - b.tick : a.time < b.time ? -1 : 1))
    .slice(-limit);
}
