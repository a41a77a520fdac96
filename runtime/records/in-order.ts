import type { Expression, ExpressionBuilder, SqlBool } from "kysely";
import { sql } from "kysely";
import type { RecordDefinition } from "../definition/record.js";
import { isSortable, keysOf } from "../policy/keys.js";
import type { Values } from "../schema/schema.js";
import { fieldsOf, own } from "../schema/schema.js";
import { sortColumn } from "../store/layout.js";
import { lightColumns, longFields } from "../store/light-rows.js";
import type { Dialect } from "../store/store.js";
import type { AnyTables, Rows } from "../store/tables.js";
import type { Position } from "./cursor.js";

/** The first `count` rows of a record that lie after a position. */
export interface Slice {
  readonly record: RecordDefinition;
  readonly order: string;
  readonly after: Position | undefined;
  readonly count: number;
  /** The spec requires the field that sorts, but its table does not. */
  readonly mayLackValue?: boolean;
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

export const fieldOfOrder = (order: string): string => order.replace(/^-/, "");

/** The columns from which a row's key is read, and those by which it is found. */
export const keyColumns = (record: RecordDefinition): string[] => (record.table ? [...keysOf(record)] : ["id"]);
export const keySortColumns = (record: RecordDefinition): string[] =>
  keysOf(record).map((name) => sortColumn(record, name));

/** The values of the key's columns, given the id of a position. */
const partsOf = (record: RecordDefinition, id: unknown): unknown[] => (record.keys ? JSON.parse(String(id)) : [id]);

/** Keeps the rows that the ids of these positions name. */
export function withIds(rows: Rows, record: RecordDefinition, ids: readonly unknown[]): Rows {
  const keys = keySortColumns(record);
  if (!record.keys) return rows.where(keys[0] as string, "in", ids);
  return rows.where((row) =>
    row.or(ids.map((id) => row.and(partsOf(record, id).map((part, at) => row(keys[at] as string, "=", part))))),
  );
}

/** Rows without a sort value come last on every database, so they are a second query, and both can use an index. */
export async function inOrder(run: Run, slice: Slice): Promise<Values[]> {
  const { record, order, after, count } = slice;
  if (record.keys?.length === 0) return byOffset(run, slice);
  const name = fieldOfOrder(order);
  const [direction, sign] = name === order ? (["asc", ">"] as const) : (["desc", "<"] as const);
  const [column, keys] = [sortColumn(record, name), keySortColumns(record)];
  // Two records may share an id, and then the one whose name comes later has not had its turn.
  const beyond = after && record.name > after[2] ? (`${sign}=` as const) : sign;
  const field = keys.includes(column) ? undefined : own(record.fields.properties, name);
  const mayBeUnset =
    field !== undefined && (slice.mayLackValue || field.nullable || !record.fields.required?.includes(name));
  // SQLite plans a statement anew each time that its limit is bound.
  const first = (rows: Rows, most: number): Rows =>
    keys.reduce((sorted, key) => (key === column ? sorted : sorted.orderBy(key, direction)), rows).limit(sql.lit(most));
  // MySQL would read from the start of the index for a comparison of tuples.
  const isPast =
    (columns: readonly string[], values: readonly unknown[]) => (row: ExpressionBuilder<AnyTables, string>) => {
      const from = (at: number): Expression<SqlBool> => {
        const [each, value] = [columns[at] as string, values[at]];
        if (at === columns.length - 1) return row(each, beyond, value);
        return row.and([row(each, `${sign}=`, value), row.or([row(each, sign, value), from(at + 1)])]);
      };
      return from(0);
    };

  const given = after ? [after[0], ...partsOf(record, after[1])] : [];
  const isAmongUnset = after?.[0] === null;
  const set = isAmongUnset
    ? []
    : await run(`set ${after && beyond} ${count}`, given, (all, values) => {
        const rows = (mayBeUnset ? all.where(column, "is not", null) : all).orderBy(column, direction);
        return first(after ? rows.where(isPast([column, ...keys], values)) : rows, count);
      });
  const missing = count - set.length;
  if (!mayBeUnset || missing === 0) return set;
  const unset = await run(`unset ${isAmongUnset && beyond} ${missing}`, given, (rows, [, ...parts]) =>
    first((isAmongUnset ? rows.where(isPast(keys, parts)) : rows).where(column, "is", null), missing),
  );
  return [...set, ...unset];
}

/** Without a key, every field that can be seen settles the order, and a position is a count of rows. */
async function byOffset(run: Run, { record, order, after, count }: Slice): Promise<Values[]> {
  const [name, offset] = [fieldOfOrder(order), Number(after?.[1] ?? 0)];
  const others = fieldsOf(record.fields).flatMap(([each, field]) => (isSortable(field) && each !== name ? each : []));
  const rows = await run(`offset ${offset} ${count}`, [], (all) => {
    const column = sortColumn(record, name);
    const sorted = all.orderBy(sql`${sql.id(column)} is null`).orderBy(column, name === order ? "asc" : "desc");
    return others
      .reduce((rows, each) => rows.orderBy(sortColumn(record, each)), sorted)
      .limit(sql.lit(count))
      .offset(sql.lit(offset));
  });
  return rows.map((columns, at) => Object.assign(columns, { _passed: offset + at + 1 }));
}

export function positionOf(record: RecordDefinition, order: string, columns: Values): Position {
  const parts = keyColumns(record).map((name) => columns[name]);
  const id = columns._passed ?? (record.keys ? JSON.stringify(parts) : parts[0]);
  return [columns[placingColumn(record, order)], id, record.name] as Position;
}

/** Someone else's table gives its values only in the form in which they are read. */
const placingColumn = (record: RecordDefinition, order: string): string =>
  record.table ? fieldOfOrder(order) : sortColumn(record, fieldOfOrder(order));

/** What `positionOf` reads. */
export function placingColumns(record: RecordDefinition, order: string): string[] {
  return [...new Set([...keyColumns(record), placingColumn(record, order)])];
}

export function timesOf(record: RecordDefinition): string[] {
  return ["createdAt", "updatedAt"].filter((name) => !record.table || own(record.fields.properties, name));
}

/** Selects all of each row, as far as it is light. */
export function withLightFields(dialect: Dialect, rows: Rows, { record, order, count }: Slice): Rows {
  const placing = placingColumns(record, order);
  const columns = new Set([...placing, ...timesOf(record), ...fieldsOf(record.fields).map(([name]) => name)]);
  // A row without a key cannot be read again alone.
  const long = record.keys?.length === 0 ? [] : longFields(record.fields).filter((name) => !placing.includes(name));
  return rows.select(lightColumns(dialect, [...columns], long, count));
}
