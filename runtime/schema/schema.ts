import type { Condition, When } from "./condition.js";

export type { Condition };
export type Scalar = string | number | boolean;
export type Values = Record<string, unknown>;

/**
 * JSON Schema with the spec's annotations beside its keywords. Generated code builds these with TypeBox, and every
 * guard reads its rule from here. On a list, the annotations sit on the list and the bounds of a value on `items`.
 */
export interface Schema {
  /** With neither this nor `anyOf`, any JSON value fits. */
  readonly type?: "string" | "integer" | "number" | "boolean" | "array" | "object";
  readonly description?: string;
  readonly examples?: readonly unknown[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  /** The values of a map. An object has either this or `properties`. */
  readonly additionalProperties?: Schema;
  readonly items?: Schema;
  /** The forms of a union. Only those that a constant `type` property tells apart hold annotations. */
  readonly anyOf?: readonly Schema[];
  readonly const?: Scalar;
  readonly enum?: readonly Scalar[];
  readonly default?: unknown;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly pattern?: string;
  readonly format?: string;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: number;
  readonly exclusiveMaximum?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly notBlank?: boolean;

  readonly summary?: boolean;
  readonly searchable?: boolean;
  readonly nullable?: boolean;
  readonly readOnly?: boolean;
  readonly immutable?: boolean;
  readonly references?: string;
  readonly clip?: number;
  readonly html?: When;
  readonly secret?: When;
  readonly revealTo?: readonly string[];
  readonly renamedFrom?: string;
  /** The environment variable that a field of the config is read from. */
  readonly env?: string;
  /** An empty string counts as no value. */
  readonly emptyIsAbsent?: boolean;
  /** A handler gets null for this argument as it was sent, where any other counts as left out. */
  readonly keepNull?: boolean;
}

export const MASK = "****";

export function isValues(value: unknown): value is Values {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A field may be called `constructor`, so nothing is ever read from a prototype. */
export function own<T>(holder: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return holder && Object.hasOwn(holder, name) ? holder[name] : undefined;
}

const listedFields = new WeakMap<Schema, readonly [string, Schema][]>();

/** Each guard asks for these, for every row of every call. */
export function fieldsOf(schema: Schema): readonly [string, Schema][] {
  const known = listedFields.get(schema);
  if (known) return known;
  const fields = Object.entries(schema.properties ?? {});
  listedFields.set(schema, fields);
  return fields;
}

export function pick(values: Values, names: Iterable<string>): Values {
  const picked: Values = {};
  for (const name of names) {
    const value = own(values, name);
    if (value !== undefined) picked[name] = value;
  }
  return picked;
}
