import type { RecordDefinition } from "../definition/record.js";
import { comparable } from "../schema/comparison.js";
import { fieldsOf, own, type Schema, type Values } from "../schema/schema.js";
import { firstCodePoints } from "../text/code-points.js";

/** Text sorts by this many code points and then by id, which keeps indexes and cursors small. */
export const SORTED_CODE_POINTS = 255;
export const SHORT_KEY_LENGTH = 64;

export const OWNER = "_owner";
export const DELETED_AT = "_deletedAt";

/** What the layout of a record's table follows from. A migration has this much of the record as it was. */
export type Layout = Pick<RecordDefinition, "name" | "fields" | "table" | "indexes" | "matched"> & {
  readonly key?: string;
};

export function tableOf(record: Layout): string {
  return record.table?.name ?? `record_${record.name}`;
}

export function keyColumn(record: Layout): string {
  return record.table ? (record.key ?? "id") : "id";
}

export function ownerColumn(record: Layout): string {
  return record.table?.ownerField ?? OWNER;
}

export function isInstant(record: Layout, name: string): boolean {
  const field = own(record.fields.properties, name);
  return field ? field.format === "date-time" : name === "createdAt" || name === "updatedAt";
}

/** A time or a decimal is stored as it was spelt, and compared in a form of its own. */
export function hasSpellings(record: Layout, name: string): boolean {
  return isInstant(record, name) || own(record.fields.properties, name)?.format === "decimal";
}

/** Such a value sorts by a second column, and so does long text, which does not fit an index. */
export function hasSortColumn(record: Layout, name: string): boolean {
  const field = own(record.fields.properties, name);
  if (record.table || field?.type !== "string" || (field.enum && field.format !== "decimal")) return false;
  return hasSpellings(record, name) || (record.indexes ?? []).some((index) => index.at(-1) === name);
}

export function sortColumn(record: Layout, name: string): string {
  if (record.table) return `_by${name}`;
  if (name === record.key) return keyColumn(record);
  return hasSortColumn(record, name) ? `_by${name}` : name;
}

/** The column that holds all of a field's value in the form in which it is compared. */
export function comparedColumn(record: Layout, name: string): string {
  return hasSpellings(record, name) ? sortColumn(record, name) : name;
}

/** An index has room for little more than its order, so text that a rule matches has its start in a second column. */
export function hasMatchColumn(record: Layout, name: string): boolean {
  if (record.table || !record.matched?.includes(name) || comparedColumn(record, name) !== name) return false;
  return own(record.fields.properties, name)?.type === "string";
}

export const matchColumn = (name: string): string => `_is${name}`;
export const matchKey = (text: string): string => firstCodePoints(text, SHORT_KEY_LENGTH);

export function encodeValue(value: unknown): unknown {
  if (value === undefined || value === null) return null;
  if (typeof value === "boolean") return Number(value);
  return typeof value === "object" ? JSON.stringify(value) : value;
}

export function encodeFields(record: Layout, values: Values): Values {
  const columns: Values = {};
  for (const [name, field] of fieldsOf(record.fields)) {
    const value = own(values, name);
    columns[name] = encodeValue(value);
    if (hasSortColumn(record, name)) columns[sortColumn(record, name)] = sortKey(field, value);
    if (hasMatchColumn(record, name)) columns[matchColumn(name)] = typeof value === "string" ? matchKey(value) : null;
  }
  return columns;
}

function sortKey(field: Schema, value: unknown): string | null {
  if (typeof value !== "string") return null;
  return firstCodePoints(String(comparable(field, value)), SORTED_CODE_POINTS);
}

export function decodeFields(record: Layout, columns: Values): Values {
  const values: Values = {};
  for (const [name, { type }] of fieldsOf(record.fields)) {
    const stored = own(columns, name);
    if (stored === undefined || stored === null) continue;
    if (type === "boolean") values[name] = Boolean(stored);
    else if (type === "array" || type === "object") values[name] = JSON.parse(String(stored));
    else values[name] = stored;
  }
  return values;
}
