import type { Schema } from "../../runtime/schema/schema.js";
import { defined } from "./defined.js";
import { MASK } from "./published-input.js";

/** One schema without unions that accepts whatever any of `schemas` can yield, once it is masked and clipped. */
export function publishOutput(schemas: readonly Schema[]): object {
  const variants = schemas.flatMap((schema) => schema.anyOf ?? schema);
  const types = [...new Set(variants.flatMap(typesOf))];
  const objects = variants.filter(({ properties }) => properties);
  // A list's annotations act on each of its items.
  const items = variants.flatMap(({ items, secret, clip }) => (items ? { ...items, secret, clip } : []));
  const [description, other] = new Set(variants.map((variant) => variant.description));
  return defined({
    type: types.length === 1 ? types[0] : types,
    enum: valuesOf(variants),
    items: items.length > 0 ? publishOutput(items) : undefined,
    ...(objects.length > 0 ? mergeObjects(objects) : {}),
    description: other === undefined ? description : undefined,
  });
}

function typesOf({ type = "string", secret, nullable }: Schema): string[] {
  return [type, ...(secret && type !== "array" ? ["string"] : []), ...(nullable ? ["null"] : [])];
}

function valuesOf(variants: readonly Schema[]): unknown[] | undefined {
  const values = new Set<unknown>();
  for (const variant of variants) {
    const own = variant.const === undefined ? variant.enum : [variant.const];
    if (!own || variant.clip !== undefined) return undefined;
    for (const value of [...own, ...(variant.secret ? [MASK] : []), ...(variant.nullable ? [null] : [])])
      values.add(value);
  }
  return [...values];
}

function mergeObjects(objects: readonly Schema[]): object {
  const fields = new Map<string, Schema[]>();
  for (const [name, field] of objects.flatMap(({ properties = {} }) => Object.entries(properties))) {
    const alike = fields.get(name) ?? [];
    fields.set(name, alike);
    alike.push(field);
  }
  const required = [...fields.keys()].filter((name) => objects.every((object) => object.required?.includes(name)));
  const properties = [...fields].map(([name, alike]) => {
    // The SDK's clients look an absent `constructor` up on the prototype, and would find a function there.
    const isInherited = name in Object.prototype && !required.includes(name);
    return [name, isInherited ? defined({ description: alike[0]?.description }) : publishOutput(alike)];
  });
  return { properties: Object.fromEntries(properties), required: required.length > 0 ? required : undefined };
}
