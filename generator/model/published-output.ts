import { MASK } from "../../runtime/policy/terms.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { defined } from "./defined.js";
import { fieldsByName } from "./published-union.js";
import { formsOf } from "./schema-tree.js";

/** One schema without unions that accepts whatever any of `schemas` can yield, once it is masked and clipped. */
export function publishOutput(schemas: readonly Schema[]): object {
  const variants = schemas.flatMap(formsOf);
  const [description, other] = new Set(schemas.map((schema) => schema.description));
  const described = { description: other === undefined ? description : undefined };
  if (variants.some(({ type }) => type === undefined)) return defined(described);
  const mayBeNull = [...schemas, ...variants].some(({ nullable }) => nullable);
  const types = [...new Set([...variants.flatMap(typesOf), ...(mayBeNull ? ["null"] : [])])];
  const values = valuesOf(variants);
  const objects = variants.filter(({ type }) => type === "object");
  // A list's annotations act on each of its items.
  const items = variants.flatMap(({ items, secret, clip }) => (items ? { ...items, secret, clip } : []));
  return defined({
    type: types.length === 1 ? types[0] : types,
    enum: values && [...values, ...(mayBeNull ? [null] : [])],
    items: items.length > 0 ? publishOutput(items) : undefined,
    ...(objects.length > 0 ? mergeObjects(objects) : {}),
    ...described,
  });
}

function typesOf({ type = "string", secret }: Schema): string[] {
  return [type, ...(secret && type !== "array" ? ["string"] : [])];
}

function valuesOf(variants: readonly Schema[]): unknown[] | undefined {
  const values = new Set<unknown>();
  for (const variant of variants) {
    const own = variant.const === undefined ? variant.enum : [variant.const];
    if (!own || variant.clip !== undefined) return undefined;
    for (const value of [...own, ...(variant.secret ? [MASK] : [])]) values.add(value);
  }
  return [...values];
}

function mergeObjects(objects: readonly Schema[]): object {
  const maps = objects.flatMap(({ additionalProperties }) => additionalProperties ?? []);
  if (maps.length === objects.length) return { additionalProperties: publishOutput(maps) };
  if (maps.length > 0) return {};
  const fields = fieldsByName(objects);
  const required = [...fields.keys()].filter((name) => objects.every((object) => object.required?.includes(name)));
  const properties = [...fields].map(([name, alike]) => {
    // The SDK's clients look an absent `constructor` up on the prototype, and would find a function there.
    const isInherited = name in Object.prototype && !required.includes(name);
    return [name, isInherited ? defined({ description: alike[0]?.description }) : publishOutput(alike)];
  });
  return { properties: Object.fromEntries(properties), required: required.length > 0 ? required : undefined };
}
