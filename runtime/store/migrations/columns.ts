import { isDeepStrictEqual } from "node:util";
import type { RecordDefinition } from "../../definition/record.js";
import { fieldsOf, own, type Schema, type Values } from "../../schema/schema.js";
import {
  encodeFields,
  hasMatchColumn,
  hasSortColumn,
  hasSpellings,
  type Layout,
  matchColumn,
  SHORT_KEY_LENGTH,
  sortColumn,
} from "../layout.js";
import type { Dialect } from "../store.js";
import { formerNames } from "./carry-over.js";

type ColumnType = keyof Dialect["types"];

export function columnType({ type, enum: choices }: Schema): ColumnType {
  if (type === "integer" || type === "boolean") return "integer";
  if (type === "number") return "number";
  return type === "string" && choices?.every((choice) => String(choice).length <= SHORT_KEY_LENGTH)
    ? "shortKey"
    : "text";
}

/** The columns that a record's fields take. */
export function columnsOf(record: Layout): Map<string, ColumnType> {
  const columns = new Map<string, ColumnType>();
  for (const [name, field] of fieldsOf(record.fields)) {
    columns.set(name, columnType(field));
    if (hasSortColumn(record, name))
      columns.set(sortColumn(record, name), hasSpellings(record, name) ? "shortKey" : "key");
    if (hasMatchColumn(record, name)) columns.set(matchColumn(name), "shortKey");
  }
  return columns;
}

export interface ColumnChanges {
  /** For each old column that stays, its new name. */
  readonly kept: ReadonlyMap<string, string>;
  /** For each other, the name under which it waits until its values have been read. A new type takes a new column. */
  readonly going: ReadonlyMap<string, string>;
  readonly added: ReadonlyMap<string, ColumnType>;
}

export function columnChanges({ types }: Dialect, source: Layout, record: RecordDefinition): ColumnChanges {
  const [before, added] = [columnsOf(source), columnsOf(record)];
  const names = [...added.keys()].map((name) => [name, own(record.fields.properties, name)?.renamedFrom] as const);
  const kept = new Map<string, string>();
  for (const [name, from] of formerNames([...before.keys()], names)) {
    if (types[before.get(from) as ColumnType] !== types[added.get(name) as ColumnType]) continue;
    kept.set(from, name);
    added.delete(name);
  }
  const going = [...before.keys()].filter((name) => !kept.has(name));
  return { kept, added, going: new Map(going.map((name, at) => [name, `_was${at}`])) };
}

/** What must be written for a row, given by its old columns, to hold `values`. */
export function changedColumns({ kept }: ColumnChanges, row: Values, record: Layout, values: Values): Values {
  const held = new Map([...kept].map(([from, name]) => [name, row[from]]));
  const columns = Object.entries(encodeFields(record, values));
  return Object.fromEntries(columns.filter(([name, value]) => !isDeepStrictEqual(value, held.get(name) ?? null)));
}
