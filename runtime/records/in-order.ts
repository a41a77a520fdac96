import { sql } from "kysely";
import type { RecordDefinition } from "../definition/record.js";
import { fieldsOf, own, type Values } from "../schema/schema.js";
import { keyColumn, sortColumn } from "../store/layout.js";
import { lightColumns, longFields } from "../store/light-rows.js";
import type { Dialect } from "../store/store.js";
import type { Rows } from "../store/tables.js";
import type { Position } from "./cursor.js";

/** The first `count` rows of a record that lie after a position. */
export interface Slice {
  readonly record: RecordDefinition;
  readonly order: string;
  readonly after: Position | undefined;
  readonly count: number;
}

/** Runs a selection of rows, once `narrow` has added to it. `shape` must differ whenever what it adds does. */
export type Run = (
  shape: string,
  values: readonly unknown[],
  narrow: (rows: Rows, values: readonly unknown[]) => Rows,
) => Promise<Values[]>;

export const running =
  (rows: Rows): Run =>
  (_, values, narrow) =>
    narrow(rows, values).execute();

/** Rows without a sort value come last on every database, so they are a second query, and both can use an index. */
export async function inOrder(run: Run, { record, order, after, count }: Slice): Promise<Values[]> {
  const name = order.replace(/^-/, "");
  const [direction, sign] = name === order ? (["asc", ">"] as const) : (["desc", "<"] as const);
  const [column, key] = [sortColumn(record, name), keyColumn(record)];
  // Two records may share an id, and then the one whose name comes later has not had its turn.
  const beyond = after && record.name > after[2] ? (`${sign}=` as const) : sign;
  const field = own(record.fields.properties, name);
  const mayBeUnset = field !== undefined && (field.nullable || !record.fields.required?.includes(name));
  // SQLite plans a statement anew each time that its limit is bound.
  const first = (rows: Rows, most: number): Rows => rows.orderBy(key, direction).limit(sql.lit(most));
  const isAmongUnset = after?.[0] === null;

  const set = isAmongUnset
    ? []
    : await run(`set ${after && beyond} ${count}`, after ?? [], (all, [value, id]) => {
        const rows = (mayBeUnset ? all.where(column, "is not", null) : all).orderBy(column, direction);
        if (!after) return first(rows, count);
        // MySQL would read from the start of the index for a comparison of pairs.
        const reached = rows.where(column, `${sign}=`, value);
        return first(
          reached.where((row) => row(column, sign, value).or(key, beyond, id)),
          count,
        );
      });
  const missing = count - set.length;
  if (!mayBeUnset || missing === 0) return set;
  const unset = await run(`unset ${isAmongUnset && beyond} ${missing}`, after ?? [], (rows, [, id]) =>
    first((isAmongUnset ? rows.where(key, beyond, id) : rows).where(column, "is", null), missing),
  );
  return [...set, ...unset];
}

export function positionOf(record: RecordDefinition, order: string, columns: Values): Position {
  return [columns[sortColumn(record, order.replace(/^-/, ""))], columns[keyColumn(record)], record.name] as Position;
}

/** What `positionOf` reads. */
export function placingColumns(record: RecordDefinition, order: string): string[] {
  return [...new Set([keyColumn(record), sortColumn(record, order.replace(/^-/, ""))])];
}

export function timesOf(record: RecordDefinition): string[] {
  return ["createdAt", "updatedAt"].filter((name) => !record.table || own(record.fields.properties, name));
}

/** Selects all of each row, as far as it is light. */
export function withLightFields(dialect: Dialect, rows: Rows, { record, order, count }: Slice): Rows {
  const placing = placingColumns(record, order);
  const columns = new Set([...placing, ...timesOf(record), ...fieldsOf(record.fields).map(([name]) => name)]);
  const long = longFields(record.fields).filter((name) => !placing.includes(name));
  return rows.select(lightColumns(dialect, [...columns], long, count));
}
