import { isStructured } from "../guards/from-outside.js";
import { nameHint } from "../schema/name-hint.js";
import type { Schema } from "../schema/schema.js";
import { own } from "../schema/schema.js";
import type { Column, ColumnKind, ColumnType, FoundTable } from "./catalogue.js";
import { fullName } from "./catalogue.js";

/** The columns that can hold a field, by its format or else its type. Plain text takes any single value. */
const HOLDERS: Readonly<Record<string, readonly ColumnKind[]>> = {
  integer: ["integer", "decimal", "boolean"],
  number: ["integer", "decimal", "money", "float"],
  decimal: ["integer", "decimal", "money", "float", "text"],
  boolean: ["boolean", "integer"],
  "date-time": ["timestamp", "text"],
  date: ["date", "text"],
  time: ["time", "text"],
  string: [
    "integer",
    "decimal",
    "money",
    "float",
    "text",
    "uuid",
    "enum",
    "date",
    "time",
    "timestamp",
    "json",
    "other",
  ],
  array: ["array", "json"],
  object: ["json"],
  any: ["array", "json"],
};

/** With `keepsJsonAsText`, a column of text may hold a list or an object. */
function holdsField(column: ColumnType, field: Schema, keepsJsonAsText: boolean): boolean {
  const { type = "any", format = type } = field;
  if (column.kind === "any" || (column.kind === "text" && keepsJsonAsText && isStructured(field))) return true;
  if (type === "integer" && column.scale) return false;
  if (column.items && field.items) return holdsField(column.items, field.items, false) || field.items.type === "array";
  return (own(HOLDERS, format) ?? own(HOLDERS, type) ?? []).includes(column.kind);
}

/** Why a field cannot be read from its column, if that is so. */
export function misfitOf(
  name: string,
  field: Schema,
  column: Column | undefined,
  table: FoundTable,
  keepsJsonAsText: boolean,
): string | undefined {
  const [wanted, where] = [field.column ?? name, fullName(table)];
  if (!column)
    return `${where} has no column ${wanted}; ${nameHint(
      wanted,
      table.columns.map((each) => each.name),
    )}`;
  if (column.isUnreadable) return `this user may not read the column ${wanted} of ${where}`;
  if (holdsField(column, field, keepsJsonAsText)) return undefined;
  const type = own(HOLDERS, field.format ?? "") ? field.format : (field.type ?? "any");
  return `the field ${name} is ${type}, which does not fit the column ${wanted} of ${where}, of type ${column.type}`;
}
