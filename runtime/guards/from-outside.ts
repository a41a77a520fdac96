import { DECIMAL, decimalText } from "../schema/decimal.js";
import type { Scalar, Schema, Values } from "../schema/schema.js";
import { fieldsOf, isValues, own } from "../schema/schema.js";
import { childPath } from "../schema/walk.js";
import { parseExactly } from "../text/json.js";
import { isDate, utcDateTime, utcTime } from "../text/times.js";

/** A value of someone else's that its field cannot hold. It is never rounded or dropped to fit. */
export class Misfit extends Error {
  constructor(readonly path: string) {
    super(`${path || "The whole"} has a value that does not fit its field.`);
  }
}

type Respell = (text: string, format: string | undefined) => string;

const BOOLEANS: Readonly<Record<string, boolean>> = { true: true, false: false };

/** Whether a database hands the field's value over as JSON text. */
export function isStructured({ type }: Schema): boolean {
  return type === undefined || type === "array" || type === "object";
}

/** As `fromOutside`, for what one column of a database holds. */
export function fromColumn(field: Schema, value: unknown, path: string): unknown {
  if (typeof value !== "string" || !isStructured(field)) return fromOutside(field, value, path, inUtc);
  let parsed: unknown;
  try {
    parsed = parseExactly(value);
  } catch {
    if (field.type) throw new Misfit(path);
    return value;
  }
  return parsed === null ? undefined : fromOutside(field, parsed, path, inUtc);
}

/** Gives a value from a database or a service the type of its field, at any depth. Null in a field counts as absent. */
export function fromOutside(field: Schema, value: unknown, path: string, respell?: Respell): unknown {
  if (field.type === undefined || (value === null && field.nullable)) return value;
  const converted = isStructured(field) ? structured(field, value, path, respell) : scalar(field, value);
  if (converted === undefined) throw new Misfit(path);
  return respell && typeof converted === "string" ? respell(converted, field.format) : converted;
}

function structured(field: Schema, value: unknown, path: string, respell?: Respell): unknown {
  const { items, properties, additionalProperties = {} } = field;
  if (items)
    return Array.isArray(value) ? value.map((item) => fromOutside(items, item, `${path}[]`, respell)) : undefined;
  if (!isValues(value)) return undefined;
  if (!properties) {
    const entries = Object.entries(value).filter(([, each]) => each !== null || !additionalProperties.type);
    return Object.fromEntries(
      entries.map(([key, each]) => [key, fromOutside(additionalProperties, each, path, respell)]),
    );
  }
  const declared: Values = {};
  for (const [name, inner] of fieldsOf(field)) {
    const each = own(value, name) ?? undefined;
    if (each !== undefined) declared[name] = fromOutside(inner, each, childPath(path, name), respell);
  }
  return declared;
}

function scalar({ type, format }: Schema, value: unknown): Scalar | undefined {
  if (typeof value === "object" || value === undefined) return undefined;
  if (typeof value === "string" && type === "string" && format !== "decimal") return value;
  const text = typeof value === "number" ? decimalText(value) : String(value);
  const isNumber = typeof value === "number" || /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text);
  switch (type) {
    case "boolean":
      return isNumber ? Number(text) !== 0 : own(BOOLEANS, text);
    case "integer":
      return /^-?\d+(\.0+)?$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : undefined;
    case "number":
      return isNumber && Number.isFinite(Number(text)) ? Number(text) : undefined;
  }
  if (format === "decimal") return DECIMAL.test(text) ? text : isNumber ? decimalText(Number(text)) : undefined;
  return typeof value === "boolean" ? undefined : text;
}

/** What no calendar has, such as PostgreSQL's `infinity`, is passed on as it is spelt. */
function inUtc(text: string, format: string | undefined): string {
  if (format === "date-time") return utcDateTime(text) ?? text;
  if (format === "time") return utcTime(text) ?? text;
  return format === "date" && isDate(text.slice(0, 10)) ? text.slice(0, 10) : text;
}
