import { setImmediate } from "node:timers/promises";
import type { RecordDefinition } from "../definition/record.js";
import { own, type Values } from "../schema/schema.js";
import { keyColumn, sortColumn } from "../store/layout.js";
import type { Rows } from "../store/tables.js";
import type { Access } from "./access.js";
import type { Position } from "./cursor.js";

const FEWEST_AT_ONCE = 32;
const MOST_AT_ONCE = 4096;
const SLICE_MS = 3;

/** The first `count` rows of a record that lie after a position. */
export interface Stretch {
  readonly record: RecordDefinition;
  readonly order: string;
  readonly after: Position | undefined;
  readonly count: number;
}

/** Rows without a sort value come last on every database, so they are a second query, and both can use an index. */
export async function inOrder(rows: Rows, { record, order, after, count }: Stretch): Promise<Values[]> {
  const name = order.replace(/^-/, "");
  const [direction, sign] = name === order ? (["asc", ">"] as const) : (["desc", "<"] as const);
  const [column, key] = [sortColumn(record, name), keyColumn(record)];
  // Two records may share an id, and then the one whose name comes later has not had its turn.
  const beyond = after && record.name > after[2] ? (`${sign}=` as const) : sign;
  const field = own(record.fields.properties, name);
  const mayBeUnset = field !== undefined && (field.nullable || !record.fields.required?.includes(name));

  const columns = [];
  if (after?.[0] !== null) {
    let set = mayBeUnset ? rows.where(column, "is not", null) : rows;
    if (after) {
      // MySQL would read from the start of the index for a comparison of pairs.
      const [value, id] = after;
      set = set.where(column, `${sign}=`, value).where((row) => row(column, sign, value).or(key, beyond, id));
    }
    columns.push(...(await set.orderBy(column, direction).orderBy(key, direction).limit(count).execute()));
  }
  if (mayBeUnset && columns.length < count) {
    const unset = (after?.[0] === null ? rows.where(key, beyond, after[1]) : rows).where(column, "is", null);
    columns.push(
      ...(await unset
        .orderBy(key, direction)
        .limit(count - columns.length)
        .execute()),
    );
  }
  return columns;
}

export function positionOf(record: RecordDefinition, order: string, columns: Values): Position {
  return [columns[sortColumn(record, order.replace(/^-/, ""))], columns[keyColumn(record)], record.name] as Position;
}

/** Reads on in order until `count` rows have passed the test, in slices between which other callers get their turn. */
export async function scan(
  { work }: Access,
  rows: Rows,
  { record, order, after, count }: Stretch,
  passes: (columns: Values) => boolean,
): Promise<Values[]> {
  const passed: Values[] = [];
  for (let from = after, size = FEWEST_AT_ONCE; ; ) {
    const started = performance.now();
    const slice = await inOrder(rows, { record, order, after: from, count: size });
    passed.push(...slice.filter(passes));
    const last = slice[size - 1];
    if (!last || passed.length >= count) return passed.slice(0, count);
    from = positionOf(record, order, last);
    size =
      performance.now() - started < SLICE_MS ? Math.min(size * 2, MOST_AT_ONCE) : Math.max(size / 2, FEWEST_AT_ONCE);
    await setImmediate();
    work.assertOpen();
  }
}
