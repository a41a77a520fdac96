import { fieldsOf, isValues, own, type Schema, type Values } from "./schema.js";

export interface Place {
  readonly field: Schema;
  /** The object that holds the field, as it was before the walk. */
  readonly holder: Values;
  readonly path: string;
}

/** The member of a union that `value` claims to be. Any other schema is its own only variant. */
export function variantOf(schema: Schema, value: Values): Schema {
  if (!schema.anyOf || value.type === undefined) return schema;
  return schema.anyOf.find((variant) => variant.properties?.type?.const === value.type) ?? schema;
}

/** Applies `change` to a single value, or to each value of a list. */
export function eachValue(value: unknown, change: (item: unknown, index?: number) => unknown): unknown {
  return Array.isArray(value) ? value.map((item, index) => change(item, index)) : change(value);
}

export function childPath(path: string, step: string | number | undefined): string {
  if (step === undefined) return path;
  if (typeof step === "number") return `${path}[${step}]`;
  return path === "" ? step : `${path}.${step}`;
}

/** Copies `values` with each set field, at any depth and outermost first, replaced by what `change` returns. */
export function mapFields(
  schema: Schema,
  values: Values,
  change: (value: unknown, place: Place) => unknown,
  path = "",
): Values {
  const result = { ...values };
  for (const [name, field] of fieldsOf(variantOf(schema, values))) {
    const value = own(values, name);
    if (value === undefined || value === null) continue;
    const here = childPath(path, name);
    const changed = change(value, { field, holder: values, path: here });
    if (changed === undefined) {
      delete result[name];
      continue;
    }
    result[name] = eachValue(changed, (item, index) =>
      isValues(item) ? mapFields(field.items ?? field, item, change, childPath(here, index)) : item,
    );
  }
  return result;
}

/** Every field that the schema declares, at any depth. */
export function allFields(schema: Schema): Schema[] {
  const fields = fieldsOf(schema).map(([, field]) => field);
  const inner = [...fields, ...(schema.anyOf ?? []), ...(schema.items ? [schema.items] : [])];
  return [...fields, ...inner.flatMap(allFields)];
}

/** Builds a remembered test of whether any field of a schema passes `test`, so that guards skip needless walks. */
export function anyField(test: (field: Schema) => unknown): (schema: Schema) => boolean {
  const known = new WeakMap<Schema, boolean>();
  return (schema) => {
    if (!known.has(schema)) known.set(schema, allFields(schema).some(test));
    return known.get(schema) === true;
  };
}
