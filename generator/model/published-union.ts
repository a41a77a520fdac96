import type { Schema } from "../../runtime/schema/schema.js";
import { defined } from "./defined.js";
import { formsOf, isNeeded } from "./schema-tree.js";

/**
 * Clients take no unions, so one schema stands in for the forms that have the first one's type. It keeps only what
 * they all agree on, and `formOf` tells the model the rest.
 */
export function standIn(forms: readonly Schema[]): Schema {
  const all = forms.flatMap(formsOf);
  const [first = {}] = all;
  const alike = all.filter(({ type }) => type === first.type);
  if (alike.length === 1) return first;
  const { type } = first;
  if (type === "array") return { type, items: standIn(alike.flatMap(({ items }) => items ?? [])) };
  if (!alike.every(({ properties }) => properties)) {
    const isClosed = alike.every((form) => form.enum);
    return defined({ type, enum: isClosed ? [...new Set(alike.flatMap((form) => form.enum ?? []))] : undefined });
  }
  const fields = fieldsByName(alike);
  return {
    type,
    properties: Object.fromEntries([...fields].map(([name, each]) => [name, standIn(each)])),
    required: [...fields.keys()].filter((name) => alike.every((form) => isNeeded(form, name))),
  };
}

/** The schemas that these objects give to each name. */
export function fieldsByName(objects: readonly Schema[]): Map<string, Schema[]> {
  const fields = new Map<string, Schema[]>();
  for (const [name, field] of objects.flatMap(({ properties = {} }) => Object.entries(properties))) {
    const alike = fields.get(name) ?? [];
    fields.set(name, alike);
    alike.push(field);
  }
  return fields;
}

/** A schema's shape in a few characters, much as TypeScript would write it. */
export function formOf(schema: Schema): string {
  const { type = "any", anyOf, items, properties, additionalProperties } = schema;
  if (anyOf ?? schema.enum)
    return (anyOf?.map(formOf) ?? schema.enum?.map((value) => JSON.stringify(value)) ?? []).join(" | ");
  if (items) return items.anyOf || items.enum ? `(${formOf(items)})[]` : `${formOf(items)}[]`;
  if (additionalProperties) return `{ [key]: ${formOf(additionalProperties)} }`;
  if (!properties) return type;
  const fields = Object.entries(properties).map(
    ([name, field]) => `${name}${isNeeded(schema, name) ? "" : "?"}: ${formOf(field)}`,
  );
  return `{ ${fields.join(", ")} }`;
}
