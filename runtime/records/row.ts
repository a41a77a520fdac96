import type { RecordDefinition } from "../definition/record.js";
import { own, pick, type Values } from "../schema/schema.js";
import { decodeFields, keyColumn, tableOf } from "../store/layout.js";
import { anyTables, type Database, type Rows, type Source } from "../store/tables.js";
import type { Access } from "./access.js";
import { NoSuchRow } from "./no-such-row.js";

export type Id = string | number;

/** A row as it is stored, secrets and all. Only `shown` may pass it on. */
export interface Row {
  readonly record: RecordDefinition;
  readonly id: Id;
  readonly times: Values;
  readonly fields: Values;
}

/** The start of every query that a call makes. */
export function visibleRows(
  { recordStore, account }: Pick<Access, "recordStore" | "account">,
  db: Database,
  record: RecordDefinition,
  source?: Source,
): Rows {
  const rows = anyTables(db).selectFrom(source ?? tableOf(record)) as Rows;
  return recordStore.guards.onlyLive(recordStore.guards.onlyOwned(rows, record, account), record);
}

export function rowOf(record: RecordDefinition, columns: Values): Row {
  const key = columns[keyColumn(record)];
  return {
    record,
    id: own(record.fields.properties, record.key)?.type === "integer" ? Number(key) : String(key),
    times: record.table ? {} : pick(columns, ["createdAt", "updatedAt"]),
    fields: decodeFields(record, columns),
  };
}

/** A UUID is the same in either case. What a `table:` record's key means is not ours to say. */
export function normalId(record: RecordDefinition, id: unknown): Id {
  if (typeof id === "number") return id;
  return record.table ? String(id) : String(id).toLowerCase();
}

export async function findRow(
  access: Access,
  db: Database,
  record: RecordDefinition,
  id: unknown,
): Promise<Row | undefined> {
  const columns = await visibleRows(access, db, record)
    .selectAll()
    .where(keyColumn(record), "=", normalId(record, id))
    .executeTakeFirst();
  return columns && rowOf(record, columns);
}

/** A row that is another account's, or in the recycle bin, gets the same words as one that never was. */
export async function requireRow(access: Access, db: Database, record: RecordDefinition, id: unknown): Promise<Row> {
  const row = await findRow(access, db, record, id);
  if (row) return row;
  throw new NoSuchRow(record);
}

export function titleOf({ record, id, fields }: Row): string {
  return String((record.titleField === undefined ? undefined : own(fields, record.titleField)) ?? id);
}

/** The row with its key and times, and its secrets masked but for those that are revealed to `role`. */
export function shown({ recordStore }: Access, { record, id, times, fields }: Row, role?: string): Values {
  // In Node 20, adding keys to a spread copy makes a new hidden class each time, which only a full collection frees.
  const values: Values = Object.assign({}, recordStore.guards.mask(record.fields, fields, role), times);
  values[record.key] = id;
  return values;
}
