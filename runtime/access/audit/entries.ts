import { randomInt } from "node:crypto";
import type { Share } from "../../core/ports.js";
import type { Store } from "../../store/store.js";
import type { AuditRow, Database } from "../../store/tables.js";

export type StoredEntry = Omit<AuditRow, "seq" | "tick">;

/** How many entries each share keeps. */
const KEPT: Record<Share, number> = { writes: 50_000, reads: 50_000, refusals: 10_000, admissions: 10_000 };
const PRUNE_EVERY = 256;

const COLUMNS = [
  "time",
  "tick",
  "account",
  "caller",
  "tool",
  "target",
  "outcome",
  "reason",
  "durationMs",
  "requestId",
] as const;
const ROWS_AT_ONCE = 64;

type Queries = Store["queries"];

/** It starts anywhere, so that no two replicas give an entry the same one. */
let lastTick = randomInt(2 ** 47);
const sincePruned = new WeakMap<Queries, Partial<Record<Share, number>>>();

export function appendEntries(
  queries: Queries,
  db: Database,
  share: Share,
  entries: readonly StoredEntry[],
): Promise<void> {
  const rows = entries.map((entry) => Object.assign({}, entry, { tick: ++lastTick }));
  return insert(queries, db, share, rows);
}

/** Appends an entry, and returns the function that gives it its ending. */
export async function beginEntry(
  queries: Queries,
  db: Database,
  share: Share,
  entry: StoredEntry,
): Promise<(ended: StoredEntry) => Promise<void>> {
  const [tick, earlier] = [++lastTick, await newestIn(db, share)];
  await insert(queries, db, share, [{ ...entry, tick }]);
  return async ({ target, outcome, reason, durationMs }) => {
    const update = db.updateTable(`tw_audit_${share}`).set({ target, outcome, reason, durationMs });
    await update.where("seq", ">", earlier).where("tick", "=", tick).execute();
  };
}

async function insert(
  queries: Queries,
  db: Database,
  share: Share,
  rows: readonly Omit<AuditRow, "seq">[],
): Promise<void> {
  const table = `tw_audit_${share}` as const;
  const counts = sincePruned.get(queries) ?? {};
  const count = (counts[share] ?? PRUNE_EVERY) + rows.length;
  sincePruned.set(queries, Object.assign(counts, { [share]: count % PRUNE_EVERY }));
  if (count >= PRUNE_EVERY) {
    const lastDropped = (await newestIn(db, share)) - KEPT[share];
    if (lastDropped > 0) await db.deleteFrom(table).where("seq", "<=", lastDropped).execute();
  }
  for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
    const some = rows.slice(at, at + ROWS_AT_ONCE);
    const values = some.flatMap((row) => COLUMNS.map((column) => row[column]));
    await queries.run(db, `${table} ${some.length}`, values, (values) => {
      const rowAt = (row: number) => COLUMNS.map((column, at) => [column, values[row * COLUMNS.length + at]]);
      return db.insertInto(table).values(some.map((_, row) => Object.fromEntries(rowAt(row))));
    });
  }
}

async function newestIn(db: Database, share: Share): Promise<number> {
  const newest = db.selectFrom(`tw_audit_${share}`).select("seq").orderBy("seq", "desc").limit(1);
  return (await newest.executeTakeFirst())?.seq ?? 0;
}
