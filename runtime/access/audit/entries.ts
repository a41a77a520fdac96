import { randomInt } from "node:crypto";
import { sql } from "kysely";
import type { Share } from "../../core/ports.js";
import { insertRows } from "../../store/insert-rows.js";
import type { Store } from "../../store/store.js";
import type { AuditRow, Database } from "../../store/tables.js";
import { anyTables } from "../../store/tables.js";

export type StoredEntry = Omit<AuditRow, "seq" | "tick">;

/** How many entries each share keeps. */
const KEPT: Record<Share, number> = { writes: 50_000, reads: 50_000, refusals: 10_000, admissions: 10_000 };
const PRUNE_EVERY = 256;

const ENDING = ["target", "outcome", "reason", "durationMs"] as const;
const ENDED_AT_ONCE = 32;

type Queries = Store["queries"];

/** It starts anywhere, so that no two replicas give an entry the same one. */
let lastTick = randomInt(2 ** 47);
const sincePruned = new WeakMap<Queries, Partial<Record<Share, number>>>();

/** Gives the entries' ticks, by which they are found again. */
export async function appendEntries(
  queries: Queries,
  db: Database,
  share: Share,
  entries: readonly StoredEntry[],
): Promise<number[]> {
  const table = `tw_audit_${share}` as const;
  const rows = entries.map(({ time, account, caller, tool, target, outcome, reason, durationMs, requestId }) => {
    return { time, tick: ++lastTick, account, caller, tool, target, outcome, reason, durationMs, requestId };
  });
  const counts = sincePruned.get(queries) ?? {};
  const count = (counts[share] ?? PRUNE_EVERY) + rows.length;
  sincePruned.set(queries, Object.assign(counts, { [share]: count % PRUNE_EVERY }));
  if (count >= PRUNE_EVERY) {
    const lastDropped = (await newestIn(queries, db, share)) - KEPT[share];
    if (lastDropped > 0) await db.deleteFrom(table).where("seq", "<=", lastDropped).execute();
  }
  await insertRows(
    queries,
    db,
    rows.map((row) => ({ table, row })),
  );
  return rows.map(({ tick }) => tick);
}

/** An entry that was written before its call, and waits for its ending. */
export interface Begun {
  readonly tick: number;
  /** It lies after this one. */
  readonly earlier: number;
}

export async function beginEntries(
  queries: Queries,
  db: Database,
  share: Share,
  entries: readonly StoredEntry[],
): Promise<Begun[]> {
  const earlier = await newestIn(queries, db, share);
  return (await appendEntries(queries, db, share, entries)).map((tick) => ({ tick, earlier }));
}

export async function endEntries(
  queries: Queries,
  db: Database,
  share: Share,
  entries: readonly (readonly [Begun, StoredEntry])[],
): Promise<void> {
  for (let first = 0; first < entries.length; first += ENDED_AT_ONCE) {
    const some = entries.slice(first, first + ENDED_AT_ONCE);
    const values: unknown[] = [Math.min(...some.map(([{ earlier }]) => earlier))];
    for (const [{ tick }, ended] of some) values.push(tick, ...ENDING.map((column) => ended[column]));
    await queries.run(db, `end ${some.length} ${share}`, values, ([earlier, ...values]) => {
      const rows = some.map((_, row) => values.slice(row * (ENDING.length + 1)));
      const changes = ENDING.map((column, at) => {
        const choices = rows.map((row) => sql`when ${row[0]} then ${row[at + 1]}`);
        return [column, sql`case tick ${sql.join(choices, sql` `)} else ${sql.id(column)} end`];
      });
      const table = anyTables(db).updateTable(`tw_audit_${share}`).set(Object.fromEntries(changes));
      return table.where("seq", ">", earlier).where(
        "tick",
        "in",
        rows.map(([tick]) => tick),
      );
    });
  }
}

async function newestIn(queries: Queries, db: Database, share: Share): Promise<number> {
  const [newest] = await queries.run(db, `newest ${share}`, [], () =>
    db.selectFrom(`tw_audit_${share}`).select("seq").orderBy("seq", "desc").limit(sql.lit(1)),
  );
  return newest?.seq ?? 0;
}
