import type { Selectable } from "kysely";
import type { Share } from "../../core/ports.js";
import type { Store } from "../../store/store.js";
import type { AuditRow } from "../../store/tables.js";

export type FoundEntry = Selectable<AuditRow>;

export interface EntryFilter extends Partial<Pick<FoundEntry, "account" | "caller" | "tool" | "outcome">> {
  readonly since?: string;
  readonly before?: Pick<FoundEntry, "time" | "tick">;
}

const SHARES: readonly Share[] = ["writes", "reads", "refusals", "admissions"];
const MOST_CALLERS = 200;

function entriesOf(store: Store, share: Share) {
  return (share === "writes" ? store.reader : store.activity).selectFrom(`tw_audit_${share}`);
}

/** The newest `limit` entries that match, newest first. */
export async function findEntries(
  store: Store,
  { since, before, ...equal }: EntryFilter,
  limit: number,
): Promise<FoundEntry[]> {
  const shares = await Promise.all(
    SHARES.map((share) => {
      let entries = entriesOf(store, share)
        .selectAll()
        .where((where) => where.and(equal));
      if (since) entries = entries.where("time", ">=", since);
      if (before) {
        entries = entries.where(({ eb, refTuple, tuple }) =>
          eb(refTuple("time", "tick"), "<", tuple(before.time, before.tick)),
        );
      }
      return entries.orderBy("time", "desc").orderBy("tick", "desc").limit(limit).execute();
    }),
  );
  return newestOf(shares, limit);
}

/** The `limit` entries that were written last, oldest first. It reads no more of a share than that. */
export async function readEntries(store: Store, limit = Number.MAX_SAFE_INTEGER): Promise<FoundEntry[]> {
  const shares = SHARES.map((share) =>
    entriesOf(store, share).selectAll().orderBy("seq", "desc").limit(limit).execute(),
  );
  return newestOf(await Promise.all(shares), limit).reverse();
}

function newestOf(shares: readonly FoundEntry[][], limit: number): FoundEntry[] {
  return shares
    .flat()
    .sort((a, b) => Date.parse(b.time) - Date.parse(a.time) || b.tick - a.tick)
    .slice(0, limit);
}

export async function auditedCallers(store: Store, account?: string): Promise<string[]> {
  const shares = await Promise.all(
    SHARES.map((share) =>
      entriesOf(store, share)
        .select("caller")
        .distinct()
        .where((where) => where.and({ account }))
        .limit(MOST_CALLERS)
        .execute(),
    ),
  );
  return [...new Set(shares.flat().map(({ caller }) => caller))].sort();
}
