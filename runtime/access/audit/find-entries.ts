import type { Selectable } from "kysely";
import type { Share } from "../../core/ports.js";
import type { ServerDefinition } from "../../definition/server.js";
import type { Store } from "../../store/store.js";
import type { AuditRow } from "../../store/tables.js";

export type FoundEntry = Selectable<AuditRow>;

type Place = Pick<FoundEntry, "time" | "tick">;

export interface EntryFilter extends Partial<Pick<FoundEntry, "account" | "caller" | "tool" | "outcome">> {
  readonly since?: string;
  readonly before?: Place;
  readonly after?: Place;
}

/** As a filter's `tool`, it stands for all that is done in the console. */
export const ANY_CONSOLE_TOOL = "console.*";

const SHARES: readonly Share[] = ["writes", "reads", "refusals", "admissions"];
const MOST_CHOICES = 200;

function entriesOf(store: Store, share: Share) {
  return (share === "writes" ? store.reader : store.activity).selectFrom(`tw_audit_${share}`);
}

/** The newest `limit` entries that match, or with `after` the oldest. Either way they come newest first. */
export async function findEntries(
  store: Store,
  { since, before, after, tool, ...equal }: EntryFilter,
  limit: number,
): Promise<FoundEntry[]> {
  const [place, order] = [after ?? before, after ? "asc" : "desc"] as const;
  const shares = await Promise.all(
    SHARES.map((share) => {
      let entries = entriesOf(store, share)
        .selectAll()
        .where((where) => where.and(equal));
      if (tool === ANY_CONSOLE_TOOL) entries = entries.where("tool", "like", "console.%");
      else if (tool) entries = entries.where("tool", "=", tool);
      if (since) entries = entries.where("time", ">=", since);
      if (place) {
        entries = entries.where(({ eb, refTuple, tuple }) =>
          eb(refTuple("time", "tick"), after ? ">" : "<", tuple(place.time, place.tick)),
        );
      }
      return entries.orderBy("time", order).orderBy("tick", order).limit(limit).execute();
    }),
  );
  return after ? newestOf(shares, Number.POSITIVE_INFINITY).slice(-limit) : newestOf(shares, limit);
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

/** The values of a column that there are to filter by. */
export async function auditedValues(
  store: Store,
  column: "caller" | "tool",
  { account, since = "" }: Pick<EntryFilter, "account" | "since">,
): Promise<string[]> {
  const shares = await Promise.all(
    SHARES.map((share) =>
      entriesOf(store, share)
        .select(column)
        .distinct()
        .where((where) => where.and({ account }))
        .where("time", ">=", since)
        .limit(MOST_CHOICES)
        .execute(),
    ),
  );
  return [...new Set(shares.flat().map((entry) => entry[column]))].sort();
}

/** The names under which a server's own tools, resources and prompts are audited. */
export function auditedNames(
  { resources = [], prompts = [] }: ServerDefinition,
  tools: ReadonlyMap<string, unknown>,
): string[] {
  return [
    ...tools.keys(),
    ...resources.map(({ name }) => `resource:${name}`),
    ...prompts.map(({ name }) => `prompt:${name}`),
  ];
}
