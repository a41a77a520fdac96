import type { Schema } from "../../runtime/schema/schema.js";

export function fieldsOf({ properties = {} }: Schema): Map<string, Schema> {
  return new Map(Object.entries(properties));
}

/** Whether a caller must give the field. One with a default is required too, but the runtime fills it in. */
export function isNeeded({ required = [], properties = {} }: Schema, name: string): boolean {
  return required.includes(name) && properties[name]?.default === undefined;
}

/** The schema of one value, inside however many lists, and a `[]` for each of them. */
export function innermost(schema: Schema, lists = ""): readonly [value: Schema, lists: string] {
  return schema.items ? innermost(schema.items, `${lists}[]`) : [schema, lists];
}

/** The forms of a union, and of the unions among them. Any other schema is its own only form. */
export function formsOf(schema: Schema): readonly Schema[] {
  return schema.anyOf?.flatMap(formsOf) ?? [schema];
}

/** A copy in which each schema directly inside this one is changed: its fields, items, values and forms. */
export function mapInner(schema: Schema, change: (inner: Schema) => Schema): Schema {
  const { properties, items, additionalProperties, anyOf } = schema;
  return {
    ...schema,
    properties: properties && mapValues(properties, change),
    items: items && change(items),
    additionalProperties: additionalProperties && change(additionalProperties),
    anyOf: anyOf?.map((form) => change(form)),
  };
}

export function mapValues<T, U>(map: Readonly<Record<string, T>>, change: (value: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value)]));
}

export function fieldPath(parent: string, name: string): string {
  return parent === "" ? name : `${parent}.${name}`;
}

/** Without its default and examples if it is or holds a secret, since they are values that the secret may have. */
export function withoutSecretValues(schema: Schema): Schema {
  const hasValues = schema.default !== undefined || schema.examples !== undefined;
  return hasValues && holdsSecret(schema) ? { ...schema, default: undefined, examples: undefined } : schema;
}

function holdsSecret({ secret, properties = {}, items, additionalProperties, anyOf = [] }: Schema): boolean {
  const inner = [...Object.values(properties), items, additionalProperties, ...anyOf];
  return secret !== undefined || inner.some((each) => each && holdsSecret(each));
}
