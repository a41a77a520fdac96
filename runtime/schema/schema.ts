import type { Annotations, Rules } from "./keywords.js";

export type Scalar = string | number | boolean;
export type Values = Record<string, unknown>;

/** JSON Schema with the spec's keywords. Generated code builds these with TypeBox, and every guard reads its rule here. */
export interface Schema extends Rules, Annotations {
  /** With neither this nor `anyOf`, any JSON value fits. */
  readonly type?: "string" | "integer" | "number" | "boolean" | "array" | "object";
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  /** The values of a map. An object has either this or `properties`. */
  readonly additionalProperties?: Schema;
  readonly items?: Schema;
  /** The forms of a union. Only those that a constant `type` property tells apart hold annotations. */
  readonly anyOf?: readonly Schema[];
}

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
