import { randomInt } from "node:crypto";
import type { Store } from "../store/store.js";
import type { AuditRow, Database } from "../store/tables.js";

export type Entry = Omit<AuditRow, "seq" | "tick">;
export type Ending = Pick<Entry, "target" | "outcome" | "reason">;

/** How many entries each share keeps. They are apart so that a flood of one kind cannot push out another. */
const KEPT = { writes: 50_000, reads: 50_000, refusals: 10_000, admissions: 10_000 } as const;
const PRUNE_EVERY = 256;

export type Share = keyof typeof KEPT;

const appended: Record<Share, number> = { writes: 0, reads: 0, refusals: 0, admissions: 0 };
/** It starts anywhere, so that no two replicas give an entry the same one. */
let lastTick = randomInt(2 ** 47);

export async function appendEntry(db: Database, share: Share, entry: Entry, tick = ++lastTick): Promise<void> {
  const table = `tw_audit_${share}` as const;
  if (appended[share]++ % PRUNE_EVERY === 0) {
    const lastDropped = (await newestIn(db, share)) - KEPT[share];
    if (lastDropped > 0) await db.deleteFrom(table).where("seq", "<=", lastDropped).execute();
  }
  await db
    .insertInto(table)
    .values({ ...entry, tick })
    .execute();
}

/** Appends an entry, and returns the function that gives it its ending. */
export async function beginEntry(db: Database, share: Share, entry: Entry): Promise<(end: Ending) => Promise<void>> {
  const [tick, earlier] = [++lastTick, await newestIn(db, share)];
  await appendEntry(db, share, entry, tick);
  return async ({ target, outcome, reason }) => {
    const update = db.updateTable(`tw_audit_${share}`).set({ target, outcome, reason });
    await update.where("seq", ">", earlier).where("tick", "=", tick).execute();
  };
}

async function newestIn(db: Database, share: Share): Promise<number> {
  const newest = db.selectFrom(`tw_audit_${share}`).select("seq").orderBy("seq", "desc").limit(1);
  return (await newest.executeTakeFirst())?.seq ?? 0;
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
