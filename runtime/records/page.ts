import { setImmediate } from "node:timers/promises";
import type { RecordDefinition } from "../definition/record.js";
import type { Access } from "./access.js";
import { type Position, writeCursor } from "./cursor.js";
import type { Row } from "./row.js";
import { type Selection, selectRows } from "./select-rows.js";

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
 * One page over `records`, merged in one order. Each gives a page of its own, of which the first rows are kept. Heavy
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
    const found = [];
    for (const record of records) found.push(...(await selectRows(access, db, record, request, after, limit + 1)));
    if (records.length > 1) found.sort((a, b) => compare(a.position, b.position, order.startsWith("-") ? -1 : 1));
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

/** The order that `selectRows` asks of the database: unset values last, and text by code point. */
function compare(a: Position, b: Position, direction: 1 | -1): number {
  if ((a[0] === null) !== (b[0] === null)) return a[0] === null ? 1 : -1;
  return direction * (compareValues(a[0], b[0]) || compareValues(a[1], b[1])) || compareValues(a[2], b[2]);
}

function compareValues(a: Position[0], b: Position[0]): number {
  if (a === b) return 0;
  return typeof a === "number" && typeof b === "number"
    ? a - b
    : Buffer.from(String(a)).compare(Buffer.from(String(b)));
}
