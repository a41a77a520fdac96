import { setImmediate } from "node:timers/promises";
import type { RecordDefinition } from "../definition/record.js";
import { comparable, compareValues } from "../schema/comparison.js";
import type { Scalar } from "../schema/schema.js";
import { own } from "../schema/schema.js";
import { searchWords } from "../text/search-form.js";
import type { Access } from "./access.js";
import { dbOf } from "./access.js";
import { type Position, writeCursor } from "./cursor.js";
import { fieldOfOrder } from "./in-order.js";
import type { Row } from "./row.js";
import { readBranches, readFilter } from "./row-rules.js";
import { type SelectedRow, type Selection, selectRows } from "./select-rows.js";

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

  const direction = order.startsWith("-") ? -1 : 1;
  // A position in one source's table means nothing to another table, so each then has its own.
  const isApart = records.length > 1 && records.some(({ table }) => table?.source);

  return access.work.read(async (store) => {
    const after = cursor === undefined ? undefined : readCursor(cursorKey, scope, cursor);
    if (queries.some((query) => searchWords(query).length === 0)) return { rows: [], nextCursor: null };
    const reached: Position[] = isApart && after ? JSON.parse(String(after[0])) : [];
    const pages: SelectedRow[][] = [];
    for (const record of records) {
      const db = record.table ? await dbOf(access, record) : store;
      const from = isApart ? reached.findLast((position) => position[2] === record.name) : after;
      // A search reads rows until its page is full, which each branch would do again.
      for (const branch of queries.length > 0 || isApart
        ? [readFilter(access, record)]
        : readBranches(access, record)) {
        pages.push(await selectRows(access, db, record, request, branch, from, limit + 1));
      }
    }
    const found =
      pages.length === 1 ? (pages[0] ?? []) : isApart ? interleaved(pages, order) : merged(pages.flat(), direction);
    const passed = found.length > limit ? found.slice(0, limit).map(({ position }) => position) : [];
    const furthest = new Map([...reached, ...(isApart ? passed : [])].map((position) => [position[2], position]));
    const last: Position | undefined =
      isApart && passed.length > 0 ? [JSON.stringify([...furthest.values()]), "", ""] : passed.at(-1);

    const rows: Kept[] = [];
    for (const { row, fetch } of found.slice(0, limit)) {
      if (!row) {
        await setImmediate();
        access.work.assertOpen();
      }
      const whole = row ?? (await fetch());
      if (whole) rows.push(keep(whole));
    }
    return { rows, nextCursor: last ? writeCursor(cursorKey, scope, last) : null };
  });
}

/** Takes the first of the pages' next rows each time, so that each record's rows stay in its database's order. */
function interleaved(pages: SelectedRow[][], order: string): SelectedRow[] {
  const name = fieldOfOrder(order);
  const placed = ({ row, position: [value, , record] }: SelectedRow): Position => {
    const known = row && (own(row.fields, name) ?? own(row.times, name));
    const field = own(row?.record.fields.properties, name) ?? {};
    return [known === undefined ? value : (comparable(field, known as Scalar) as string), "", record];
  };
  return pages.flat().map(() => {
    const waiting = pages.filter((page) => page.length > 0);
    const [next] = waiting.sort(([a], [b]) =>
      compare(placed(a as SelectedRow), placed(b as SelectedRow), name === order ? 1 : -1),
    );
    return next?.shift() as SelectedRow;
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
