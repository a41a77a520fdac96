import { ToolError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import { holdsCell } from "../policy/decide.js";
import type { Id } from "../policy/keys.js";
import { idIn, keysOf, keyValues } from "../policy/keys.js";
import { ruleRefusal } from "../policy/rules.js";
import type { Scalar } from "../schema/schema.js";
import { fieldsOf, own, pick, type Values } from "../schema/schema.js";
import type { Place } from "../sources/table-writes.js";
import { decodeFields, ownerColumn, tableOf } from "../store/layout.js";
import type { StandIn } from "../store/tables.js";
import { anyTables, type Database, type Rows } from "../store/tables.js";
import type { Access, RecordStore } from "./access.js";
import { NoSuchRow } from "./no-such-row.js";
import { filtered, inColumns, type RowFilter } from "./row-filter.js";
import { brokenRule, readFilter } from "./row-rules.js";

/** A row as it is stored, secrets and all. Only `shown` may pass it on. */
export interface Row {
  readonly record: RecordDefinition;
  readonly id: Id;
  readonly times: Values;
  readonly fields: Values;
  /** For a row that was read from someone else's table. */
  readonly place?: Place;
  /** Its table has yet to give values to the fields that have none, and maybe to its key. */
  readonly isDraft?: boolean;
}

/** A record's live rows that pass the filter, whoever has them. `standIn` takes the place of its table. */
export function liveRows(
  recordStore: RecordStore,
  db: Database,
  record: RecordDefinition,
  filter: RowFilter,
  standIn: StandIn | undefined = record.table && recordStore.tables.of(record).view.as(tableOf(record)),
): Rows {
  return recordStore.guards.onlyLive(
    filtered(anyTables(db).selectFrom(standIn ?? tableOf(record)) as Rows, filter),
    record,
  );
}

/** Adds to a filter that the rows are the caller's own. */
export function owned({ recordStore, account }: Access, record: RecordDefinition, filter: RowFilter): RowFilter {
  return [...recordStore.guards.onlyOwned(recordStore, record, account), ...filter];
}

/** The start of every query that a call makes. */
export function visibleRows(
  access: Access,
  db: Database,
  record: RecordDefinition,
  filter: RowFilter = readFilter(access, record),
): Rows {
  return liveRows(access.recordStore, db, record, owned(access, record, filter));
}

/** The fields that name a row of someone else's table. Its key may be unique only within an account. */
export function placingFields(record: RecordDefinition): string[] {
  return [...keysOf(record), ...(record.owned ? [ownerColumn(record)] : [])];
}

/** Selects all that `rowOf` reads. */
export function whole(rows: Rows, record: RecordDefinition): Rows {
  if (!record.table) return rows.selectAll();
  return rows.select([...new Set([...placingFields(record), ...fieldsOf(record.fields).map(([name]) => name)])]);
}

export function rowOf({ tables }: RecordStore, record: RecordDefinition, columns: Values): Row {
  if (!record.table) {
    const times = pick(columns, ["createdAt", "updatedAt"]);
    return { record, id: String(columns.id), times, fields: decodeFields(record, columns) };
  }
  const table = tables.of(record);
  const decoded = (names: readonly string[]): Values => {
    const values: Values = {};
    for (const name of names) {
      const value = table.decode(name, own(columns, name));
      if (value !== undefined) values[name] = value;
    }
    return values;
  };
  const fields = decoded(fieldsOf(record.fields).map(([name]) => name));
  return {
    record,
    id: idIn(record, decoded(keysOf(record))),
    times: {},
    fields,
    place: pick(columns, placingFields(record)),
  };
}

export async function findRow(
  access: Access,
  db: Database,
  record: RecordDefinition,
  id: unknown,
  filter: RowFilter = readFilter(access, record),
): Promise<Row | undefined> {
  const key = Object.entries(keyValues(record, id));
  if (key.length < Math.max(keysOf(record).length, 1) || key.some(([, part]) => typeof (part ?? {}) === "object"))
    return undefined;
  const isNamed = inColumns(access.recordStore, record, [key.map(([name, part]) => [name, "=", part as Scalar])], true);
  const columns = await whole(visibleRows(access, db, record, [isNamed, ...filter]), record).executeTakeFirst();
  return columns && rowOf(access.recordStore, record, columns);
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
  if (!record.keys) values[record.key] = id;
  return values;
}
