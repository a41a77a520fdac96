import type { RecordDefinition } from "../definition/record.js";
import type { Schema, Values } from "../schema/schema.js";
import { fieldsOf, isValues, own, pick } from "../schema/schema.js";

export type Id = string | number;

type Keyed = Pick<RecordDefinition, "key" | "keys" | "fields" | "table">;

export const keysOf = ({ key, keys }: Pick<Keyed, "key" | "keys">): readonly string[] => keys ?? [key];

/** A row with several keys goes by their values as JSON, wherever one text must name it. */
export function idIn(record: Keyed, values: Values): Id {
  return record.keys ? JSON.stringify(record.keys.map((name) => own(values, name))) : (own(values, record.key) as Id);
}

/** The fields of the key, with their values in this id. A handler names a row of several keys by such an object. */
export function keyValues({ key, keys }: Keyed, id: unknown): Values {
  if (!keys) return { [key]: id };
  if (isValues(id)) return pick(id, keys);
  const parts = partsOf(String(id));
  return Object.fromEntries(keys.map((name, at) => [name, parts[at]]));
}

function partsOf(id: string): unknown[] {
  try {
    return [JSON.parse(id)].flat();
  } catch {
    return [];
  }
}

/** Whether a new row may come without its key, for the database to make. */
export function mayOmitKey({ key, keys, fields, table }: Keyed): boolean {
  return (
    table !== undefined && !keys && (table.source !== undefined || own(fields.properties, key)?.type === "integer")
  );
}

/** Whether rows can be compared and sorted by the field. */
export function isSortable({ type, secret }: Schema): boolean {
  return !secret && type !== undefined && type !== "array" && type !== "object";
}

/** Newest first where rows have a time, and otherwise by their key. */
export function usualOrder(record: Keyed): string {
  if (!record.table || own(record.fields.properties, "createdAt")) return "-createdAt";
  return keysOf(record)[0] ?? fieldsOf(record.fields).find(([, field]) => isSortable(field))?.[0] ?? "";
}
