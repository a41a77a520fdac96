import { setImmediate } from "node:timers/promises";
import type { RecordDefinition } from "../definition/record.js";
import { compareValues } from "../schema/comparison.js";
import type { Access } from "./access.js";
import { type Position, writeCursor } from "./cursor.js";
import type { Row } from "./row.js";
import { readBranches, readFilter } from "./row-rules.js";
import { type SelectedRow, type Selection, selectRows } from "./select-rows.js";

export const NEWEST_FIRST = "-createdAt";

export interface PageRequest extends Selection {
  /** What the cursor is bound to besides the account and the selection, such as the tool. */
  readonly scope: unknown;
  readonly limit: number;
  readonly cursor?: string;
}

export interface RowPage<Kept> {
  readonly rows: readonly Kept[];
  readonly nextCursor: string | null;
}

/**
 * One page over `records`, merged in one order. Each, and each branch of its rules, gives a page of its own, of which the first rows are kept. Heavy
 * rows are read one at a time, so only what `keep` takes of each stays in memory.
 */
export function readPage<Kept = Row>(
  access: Access,
  records: readonly RecordDefinition[],
  request: PageRequest,
  keep: (row: Row) => Kept = (row) => row as Kept,
): Promise<RowPage<Kept>> {
  const { limit, cursor, order, comparisons, queries } = request;
  const [cursorKey, { readCursor }] = [access.recordStore.cursorKey(), access.recordStore.guards];
  const scope = [access.account, request.scope, order, comparisons, queries];

  return access.work.read(async (db) => {
    const after = cursor === undefined ? undefined : readCursor(cursorKey, scope, cursor);
    if (queries.some((query) => query.trim() === "")) return { rows: [], nextCursor: null };
    const pages: SelectedRow[][] = [];
    for (const record of records) {
      // A search reads rows until its page is full, which each branch would do again.
      for (const branch of queries.length > 0 ? [readFilter(access, record)] : readBranches(access, record)) {
        pages.push(await selectRows(access, db, record, request, branch, after, limit + 1));
      }
    }
    const found = pages.length === 1 ? (pages[0] ?? []) : merged(pages.flat(), order.startsWith("-") ? -1 : 1);
    const last = found.length > limit ? found[limit - 1] : undefined;
    const rows: Kept[] = [];
    for (const { row, fetch } of found.slice(0, limit)) {
      if (!row) {
        await setImmediate();
        access.work.assertOpen();
      }
      const whole = row ?? (await fetch());
      if (whole) rows.push(keep(whole));
    }
    return { rows, nextCursor: last ? writeCursor(cursorKey, scope, last.position) : null };
  });
}

/** A row that two branches give is kept once. */
function merged(rows: SelectedRow[], direction: 1 | -1): SelectedRow[] {
  const order = (a: SelectedRow, b: SelectedRow): number => compare(a.position, b.position, direction);
  return rows.sort(order).filter((row, at) => at === 0 || order(rows[at - 1] as SelectedRow, row) !== 0);
}

/** The order that `selectRows` asks of the database: unset values last, and text by code point. */
function compare(a: Position, b: Position, direction: 1 | -1): number {
  if ((a[0] === null) !== (b[0] === null)) return a[0] === null ? 1 : -1;
  return direction * (compareValues(a[0], b[0]) || compareValues(a[1], b[1])) || compareValues(a[2], b[2]);
}
