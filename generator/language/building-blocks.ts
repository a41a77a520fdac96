import type { Static, TObject, TProperties, TSchema, TString, TUnsafe } from "typebox/type";
import * as Type from "typebox/type";
import type { FieldSpec, FieldsSpec } from "./field-spec.js";

/** What text must look like. `patternErrorMessage` is the keyword that editors show too. */
export interface TextForm {
  readonly pattern: string;
  readonly patternErrorMessage: string;
}

export const NAME: TextForm = {
  pattern: "^[A-Za-z][A-Za-z0-9_-]{0,59}$",
  patternErrorMessage: "a letter and then up to 59 letters, digits, _ or -",
};

export const RECORD_NAME: TextForm = {
  pattern: "^(?!.*__)[A-Za-z][A-Za-z0-9_-]{0,39}$",
  patternErrorMessage: "a letter and then up to 39 letters, digits, _ or -, without __",
};

export const DURATION: TextForm = {
  pattern: "^[1-9][0-9]{0,5}(ms|s|m|h|d)$",
  patternErrorMessage: "a duration such as 500ms, 10s, 1m, 2h or 7d",
};

export const CELL: TextForm = {
  pattern: "^(read|create|update|delete):\\S+$",
  patternErrorMessage: "a cell such as read:ticket, whose verb is read, create, update or delete",
};

export const MODULE: TextForm = {
  pattern: "^[^\\u0000-\\u001f]*[^/\\\\\\u0000-\\u001f]\\.ts$",
  patternErrorMessage: "the path of a TypeScript file, such as ./handlers/refund.ts",
};

export const VARIABLE: TextForm = {
  pattern: "^[A-Za-z_][A-Za-z0-9_]*$",
  patternErrorMessage: "the name of an environment variable, such as API_TOKEN",
};

export const FIELD_NAME: TextForm = {
  pattern: "^[A-Za-z][A-Za-z0-9_-]{0,59}\\??$",
  patternErrorMessage: `${NAME.patternErrorMessage}, with ? after it if the field is optional`,
};

/** What is not a column can have any name that a service or an older server gave it. */
export const ANY_FIELD_NAME: TextForm = {
  pattern: "^(?!__proto__\\??$)[^\\s\\u0000-\\u001f\\u007f-\\u009f`|?]{1,64}\\??$",
  patternErrorMessage: "up to 64 characters without spaces, ` or |, with ? after it if the field is optional",
};

export const PROSE: TextForm = { pattern: "\\S", patternErrorMessage: "text that is not blank" };

/** A map with fixed keys, all optional here. `required` goes to validators only, since a pruned spec may lack any. */
export function keys<P extends TProperties>(
  description: string,
  properties: P,
  required: readonly (keyof P & string)[] = [],
): TUnsafe<Readonly<Partial<Static<TObject<P>>>>> {
  return Type.Unsafe({ type: "object", description, properties, required, additionalProperties: false });
}

/** A map whose keys the author chooses. */
export function named<T extends TSchema>(
  description: string,
  names: TextForm,
  value: T,
  bounds: { readonly minProperties?: number; readonly maxProperties?: number } = {},
): TUnsafe<Readonly<Record<string, Static<T>>>> {
  return Type.Unsafe({ type: "object", description, propertyNames: names, additionalProperties: value, ...bounds });
}

/**
 * A choice between schemas of different JSON types. Each keyword applies to its own type only, so they can share one
 * schema, and a mistake gives one error where `anyOf` would give one for each branch.
 */
export function either<A extends TSchema, B extends TSchema>(
  description: string,
  a: A,
  b: B,
): TUnsafe<Static<A> | Static<B>> {
  const type = [a, b].flatMap((schema) => (schema as { type?: string | string[] }).type);
  return Type.Unsafe({ ...a, ...b, type, description });
}

export function text(description: string, form?: TextForm): TString {
  return Type.String({ description, ...form });
}

export function flag(description: string): TUnsafe<boolean> {
  return Type.Unsafe({ type: "boolean", description });
}

export function count(description: string, minimum: number, maximum = 1_000_000_000): TUnsafe<number> {
  return Type.Unsafe({ type: "integer", description, minimum, maximum });
}

/** A list without repeats. */
export function setOf<T extends TSchema>(description: string, items: T, minItems = 0): TUnsafe<readonly Static<T>[]> {
  return Type.Unsafe({ type: "array", description, items, minItems, uniqueItems: true });
}

export function oneOf<const T extends string>(description: string, values: readonly T[]): TUnsafe<T> {
  return Type.Unsafe({ type: "string", description, enum: values });
}

export function scalar(description: string): TUnsafe<string | number | boolean> {
  return Type.Unsafe({ type: ["string", "number", "boolean"], description });
}

export const FIELD = Type.Unsafe<string | FieldSpec>({ $ref: "#/definitions/field" });

/** The most fields in one map of a spec. */
export const MOST_KEYS = 500;

export function fieldsSpec(description: string, minProperties: number, names = FIELD_NAME): TUnsafe<FieldsSpec> {
  return named(description, names, FIELD, { minProperties, maxProperties: MOST_KEYS });
}
