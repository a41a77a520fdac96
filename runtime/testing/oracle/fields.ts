import type { When } from "../../schema/condition.js";
import { own, pick, type Schema, type Values } from "../../schema/schema.js";

export type ByName<T> = Readonly<Record<string, T>>;
export type WrittenFields = ByName<string | WrittenField>;

interface WrittenField extends Omit<Schema, "type" | "anyOf" | "from"> {
  readonly type?: string;
  readonly from?: string;
  readonly fields?: WrittenFields;
  readonly values?: string | WrittenField;
  readonly anyOf?: readonly (string | WrittenField)[];
}

export const LONGEST_TEXT = 100_000;
const LONGEST_DECIMAL = 58;
/** On a list, these are about each item. Any other keyword is about the field. */
const OF_VALUE = /^(enum|m(in|ax)Length|pattern|format|notBlank|(exclusiveM|m)(in|ax)imum)$/;

export function mapped<T, U>(all: ByName<T> | undefined, change: (each: T, name: string) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(all ?? {}).map(([name, each]) => [name, change(each, name)]));
}

export function object(properties: ByName<Schema>, required: readonly string[] = []): Schema {
  return { type: "object", properties, required: required.filter((name) => own(properties, name)) };
}

/** For an argument that may be left out: "" is then none of an enum's values. */
export function optional(field: Schema): Schema {
  return field.enum && !field.enum.includes("") ? { ...field, emptyIsAbsent: true } : field;
}

/** The schema of a map of fields, with shorthands, named types and default bounds written out. */
export function readFields(
  given: WrittenFields | string | undefined,
  types: ByName<WrittenFields> | undefined,
): Schema {
  const fields = typeof given === "string" ? own(types, given) : given;
  const all = Object.entries(fields ?? {}).map(([key, written]) => {
    const name = key.replace(/\?$/, "");
    const field = readField(written, name, types);
    return [name, key !== name || field.default !== undefined ? optional(field) : field];
  });
  return object(Object.fromEntries(all), Object.keys(fields ?? {}));
}

function readField(given: string | WrittenField, name: string, types: ByName<WrittenFields> | undefined): Schema {
  const { type = "", fields, values, anyOf, from, ...keywords } = typeof given === "string" ? { type: given } : given;
  const set = Object.entries(keywords).flatMap(([key, value]) => (value !== false || key === "default" ? key : []));
  const keywordsOf = (isOfValue: boolean): Schema =>
    pick(
      keywords as Values,
      set.filter((key) => OF_VALUE.test(key) === isOfValue),
    );
  const [rules, field] = [keywordsOf(true), keywordsOf(false)];
  const single = (): Schema => {
    const implied = rules.enum?.every(Number.isInteger) ? "integer" : typeof rules.enum?.[0];
    const base = type.replaceAll("[]", "") || implied;
    if (fields || own(types, base)) return readFields(fields ?? own(types, base), types);
    if (values || base === "object")
      return { type: "object", additionalProperties: readField(values ?? "any", "", types) };
    if (anyOf || base === "any") return { anyOf: anyOf?.map((form) => readField(form, "", types)) };
    if (field.references && base !== "integer")
      return { type: "string", enum: rules.enum, maxLength: rules.maxLength ?? 255 };
    if (base === "decimal") return { type: "string", format: base, maxLength: LONGEST_DECIMAL, ...rules };
    const maxLength = base === "string" && !rules.enum ? Math.max(LONGEST_TEXT, rules.minLength ?? 0) : undefined;
    return { type: base as Schema["type"], maxLength, ...rules };
  };
  const list = (items: Schema): Schema => ({ type: "array", items, maxItems: Math.max(1000, field.minItems ?? 0) });
  // A test that names no sibling is of the field's own value.
  const when = (tests: When | undefined): When | undefined =>
    typeof tests === "object" ? [tests].flat().map((test) => ({ ...test, field: test.field ?? name })) : tests;
  const shape = (type.match(/\[]/g) ?? []).reduce(list, single());
  const spelt = (value: unknown): unknown =>
    typeof value === "number" ? String(value) : Array.isArray(value) ? value.map(spelt) : value;
  const decimals = type.startsWith("decimal") &&
    !own(types, "decimal") && { default: spelt(field.default), examples: spelt(field.examples) as unknown[] };
  const filled = from && {
    readOnly: true,
    from: from === "$account" ? { account: true as const } : { claim: from.slice("$claims.".length) },
  };
  return { ...shape, ...field, ...decimals, ...filled, secret: when(field.secret), html: when(field.html) };
}
