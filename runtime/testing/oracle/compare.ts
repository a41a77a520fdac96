import type { Schema, Values } from "../../schema/schema.js";
import { rewritten } from "./view.js";

/** A decimal as a whole number of its smallest unit. */
export function scaled(value: unknown, places: number): bigint {
  const text =
    typeof value === "number"
      ? value.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 20 })
      : String(value);
  const [whole = "", fraction = ""] = text.split(".");
  return BigInt(whole + fraction.padEnd(places, "0"));
}

/** Below zero if `a` comes first, as the field's values go: times and decimals by what they mean, and text by code point. */
export function compareAs({ format, references }: Schema, a: unknown, b: unknown): number {
  if (format === "date-time") return Date.parse(String(a)) - Date.parse(String(b));
  if (format === "decimal") return Math.sign(Number(scaled(a, 100) - scaled(b, 100)));
  if (typeof a !== "string") return Number(a) - Number(b);
  const bytes = (text: unknown): Buffer =>
    Buffer.from(references && format === "uuid" ? String(text).toLowerCase() : String(text));
  return bytes(a).compare(bytes(b));
}

/** A table spells decimals and times in its own way. */
export function asMeant(schema: Schema, values: Values): Values {
  return rewritten(schema, values, (value, field) => {
    const { format } = field.items ?? field;
    if (value === undefined || (format !== "decimal" && format !== "date-time")) return value;
    return [value].flat().map((each) => (format === "decimal" ? String(scaled(each, 100)) : Date.parse(String(each))));
  });
}
