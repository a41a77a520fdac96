import type { RecordDefinition } from "../definition/record.js";
import { fieldsOf, own, type Schema, type Values } from "../schema/schema.js";
import { firstCodePoints } from "../text/code-points.js";

/** Text sorts by this many code points and then by id, which keeps indexes and cursors small. */
const SORTED_CODE_POINTS = 255;

export const OWNER = "_owner";
export const DELETED_AT = "_deletedAt";

/** What the layout of a record's table follows from. A migration has this much of the record as it was. */
export type Layout = Pick<RecordDefinition, "name" | "fields" | "table" | "indexes"> & { readonly key?: string };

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

/** A time keeps the offset that it came with, and long text does not fit an index, so each sorts by a second column. */
export function hasSortColumn(record: Layout, name: string): boolean {
  const field = own(record.fields.properties, name);
  if (record.table || field?.type !== "string" || field.enum) return false;
  return field.format === "date-time" || (record.indexes ?? []).some((index) => index.at(-1) === name);
}

export function sortColumn(record: Layout, name: string): string {
  if (name === record.key) return keyColumn(record);
  return hasSortColumn(record, name) ? `_by${name}` : name;
}

/** An RFC 3339 time in UTC. JavaScript reads neither a leap second nor an offset without minutes. */
export function instant(text: string): string {
  const readable = text
    .replace(/(:\d\d):60/, "$1:59")
    .replace(/([+-]\d\d)$/, "$1:00")
    .replace(/\s/, "T");
  const time = Math.min(
    Math.max(Date.parse(readable), Date.parse("0000-01-01T00:00:00Z")),
    Date.parse("9999-12-31T23:59:59.999Z"),
  );
  return Number.isNaN(time) ? text : new Date(time).toISOString();
}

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
  }
  return columns;
}

function sortKey(field: Schema, value: unknown): string | null {
  if (typeof value !== "string") return null;
  return firstCodePoints(field.format === "date-time" ? instant(value) : value, SORTED_CODE_POINTS);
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
