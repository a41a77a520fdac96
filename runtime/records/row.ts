import { ToolError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import { holdsCell } from "../policy/decide.js";
import { ruleRefusal } from "../policy/rules.js";
import { own, pick, type Values } from "../schema/schema.js";
import { decodeFields, keyColumn, tableOf } from "../store/layout.js";
import { anyTables, type Database, type Rows, type Source } from "../store/tables.js";
import type { Access } from "./access.js";
import { NoSuchRow } from "./no-such-row.js";
import { filtered, normalId, type RowFilter } from "./row-filter.js";
import { brokenRule, readFilter } from "./row-rules.js";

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
  access: Access,
  db: Database,
  record: RecordDefinition,
  filter: RowFilter = readFilter(access, record),
  source?: Source,
): Rows {
  const { recordStore, account } = access;
  const rows = filtered(anyTables(db).selectFrom(source ?? tableOf(record)) as Rows, filter);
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

/** For a row as a write finds it. Only a caller who may read the row is told that it is there. */
export function assertMayTouch(access: Access, verb: "update" | "delete", row: Row): void {
  const { recordStore, grants } = access;
  const rule = brokenRule(access, verb, row);
  if (!rule) return;
  if (!grants || !holdsCell(recordStore.server.policy, `read:${row.record.name}`, grants))
    throw new NoSuchRow(row.record);
  throw new ToolError("forbidden", ruleRefusal(rule, `you to ${verb} this ${row.record.name}`));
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
