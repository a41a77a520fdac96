import { decimalKey, decimalText } from "./decimal.js";
import type { Scalar, Schema } from "./schema.js";

export type Comparison = readonly [
  key: string,
  operator: "=" | ">=" | "<=" | "in" | "not in",
  value: Scalar | readonly Scalar[],
];

/** It holds where every comparison of one of its lists does, and so never where it has none. */
export type Choice = readonly (readonly Comparison[])[];

export function withValues([key, operator, wanted]: Comparison, change: (value: Scalar) => Scalar): Comparison {
  return [
    key,
    operator,
    operator.endsWith("in") ? (wanted as Scalar[]).map((each) => change(each)) : change(wanted as Scalar),
  ];
}

/** The form in which a field's values are compared, where two texts can mean the same. */
export function comparable({ format }: Schema, value: Scalar): Scalar {
  if (format === "decimal") return decimalKey(typeof value === "number" ? decimalText(value) : String(value));
  return format === "date-time" ? instant(String(value)) : value;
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

/** The order of every database: numbers by size, and text by code point. */
export function compareValues(a: Scalar | null, b: Scalar | null): number {
  if (a === b) return 0;
  return typeof a === "number" && typeof b === "number"
    ? a - b
    : Buffer.from(String(a)).compare(Buffer.from(String(b)));
}

/** What SQL answers, where no value meets any comparison. Neither does one of another type. */
export function meets(value: unknown, [, operator, wanted]: Comparison): boolean {
  const all = [wanted].flat();
  if (value === undefined || value === null || all.some((each) => typeof each !== typeof value)) return false;
  if (operator === "=" || operator === "in") return all.includes(value as Scalar);
  if (operator === "not in") return !all.includes(value as Scalar);
  const order = compareValues(value as Scalar, wanted as Scalar);
  return operator === ">=" ? order >= 0 : order <= 0;
}
