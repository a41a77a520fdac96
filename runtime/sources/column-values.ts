import { isStructured } from "../guards/from-outside.js";
import { DECIMAL, decimalText } from "../schema/decimal.js";
import { RULES } from "../schema/keywords.js";
import type { Scalar, Schema } from "../schema/schema.js";
import { isStorable } from "../schema/storable.js";
import { encodeValue } from "../store/layout.js";
import { isDate, utcDateTime, utcTime } from "../text/times.js";
import type { ColumnType } from "./catalogue.js";

/** A value that a column cannot hold, and so one that no row has. */
export class Unfit {
  constructor(
    /** What the caller is told after "must". */
    readonly must: string,
    /** For one that is past an end of the column's values: which end, and the last value there. */
    readonly past?: readonly ["least" | "most", Scalar],
  ) {}
}

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const [FIRST_DAY, LAST_DAY] = ["0001-01-01", "9999-12-31"];

/** A field's value as its column takes it in a comparison. */
export function toColumn(column: ColumnType, field: Schema, value: unknown): Scalar | Unfit {
  const text = typeof value === "number" ? decimalText(value) : String(value);
  switch (column.kind) {
    case "boolean":
    case "integer":
      return toInteger(column, typeof value === "boolean" ? String(Number(value)) : text, field);
    case "decimal":
    case "money":
    case "float":
      return typeof value === "number" || DECIMAL.test(text) ? (value as Scalar) : new Unfit("be a number");
    case "uuid":
      return UUID.test(text) ? text : new Unfit(RULES.format?.must("uuid" as never) ?? "");
    case "enum":
      return column.labels?.includes(text) ? text : new Unfit(RULES.enum?.must(column.labels as never) ?? "");
    case "date":
    case "time":
    case "timestamp":
      return toTime(column, text);
    case "array":
      return toArray(column, field, value);
    case "json":
      return isStructured(field) ? JSON.stringify(value) : text;
  }
  const encoded = encodeValue(value) as Scalar;
  const isTaken = isStorable(text) && (column.takes?.test(String(encoded)) ?? true);
  return isTaken ? encoded : new Unfit("have only characters that its column can hold");
}

/** The same for a write, where the database would otherwise cut or round it. */
export function toStored(column: ColumnType, field: Schema, value: unknown): Scalar | Unfit {
  const given = toColumn(column, field, value);
  const { length, precision, scale = 0 } = column;
  if (given instanceof Unfit) return given;
  if (length !== undefined && [...String(given)].length > length)
    return new Unfit(RULES.maxLength?.must(length as never) ?? "");
  if (precision === undefined) return given;
  const [, , whole = "", fraction = ""] =
    DECIMAL.exec(typeof given === "number" ? decimalText(given) : String(given)) ?? [];
  const isHeld =
    whole.replace(/^0+/, "").length <= Math.max(precision - scale, 0) && !/[1-9]/.test(fraction.slice(scale));
  return isHeld ? given : new Unfit(`have at most ${precision - scale} digits before the point and ${scale} after it`);
}

function toInteger({ bits = 64, isUnsigned }: ColumnType, text: string, { format }: Schema): Scalar | Unfit {
  const digits = format === "decimal" ? text.replace(/\.0+$/, "") : text;
  if (!/^(0|-?[1-9]\d{0,99})$/.test(digits)) return new Unfit("be a whole number");
  const least = isUnsigned ? 0n : -(2n ** BigInt(bits - 1));
  const most = least + 2n ** BigInt(bits) - 1n;
  if (BigInt(digits) < least) return new Unfit(`be at least ${least}`, ["least", String(least)]);
  if (BigInt(digits) > most) return new Unfit(`be at most ${most}`, ["most", String(most)]);
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : digits;
}

/** Every database reads a space for the `T`. A column without a zone is in UTC. */
function toTime({ kind, hasZone }: ColumnType, text: string): Scalar | Unfit {
  const time = kind === "date" ? isDate(text) && text : kind === "time" ? utcTime(text) : utcDateTime(text);
  const must = RULES.format?.must((kind === "timestamp" ? "date-time" : kind) as never) ?? "";
  if (!time) return new Unfit(must);
  if (/^(-|0000)/.test(time)) return new Unfit(`be at least ${FIRST_DAY}`, ["least", FIRST_DAY]);
  if (time.startsWith("+")) return new Unfit(`be at most ${LAST_DAY}`, ["most", `${LAST_DAY} 23:59:59.999999`]);
  return time.replace("T", " ").replace(/(\.000)?Z$/, hasZone ? "+00" : "");
}

function toArray({ items }: ColumnType, field: Schema, value: unknown): Scalar | Unfit {
  let unfit: Unfit | undefined;
  const convert = (type: ColumnType, schema: Schema, each: unknown): unknown => {
    if (Array.isArray(each) && schema.items)
      return each.map((item) => convert(type.items ?? type, schema.items ?? {}, item));
    const stored = toStored(type, schema, each);
    if (stored instanceof Unfit) unfit = stored;
    return stored;
  };
  const list = [value].flat().map((each) => convert(items as ColumnType, field.items ?? {}, each));
  return unfit ?? arrayLiteral(list);
}

/** A list as the one text that PostgreSQL takes for it. */
export function arrayLiteral(list: readonly unknown[]): string {
  const spelt = (item: unknown): string =>
    Array.isArray(item) ? arrayLiteral(item) : `"${String(encodeValue(item)).replace(/["\\]/g, "\\$&")}"`;
  return `{${list.map(spelt).join(",")}}`;
}
