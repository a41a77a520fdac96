import { fieldsOf, isValues, own, type Schema, type Values } from "./schema.js";

/** A set field that a walk has reached. */
export interface Reached {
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

/**
 * The one walk over values: copies them, with each set field that has the keyword, at any depth, replaced by what
 * `change` returns. It goes down only where the keyword is to be found.
 */
export function mapFields(
  keyword: keyof Schema,
  schema: Schema,
  values: Values,
  change: (value: unknown, reached: Reached) => unknown,
  path = "",
): Values {
  if (!uses(schema, keyword)) return values;
  const result = { ...values };
  for (const [name, field] of fieldsOf(variantOf(schema, values))) {
    const value = field[keyword] || uses(field, keyword) ? own(values, name) : undefined;
    if (value === undefined || value === null) continue;
    const here = childPath(path, name);
    result[name] = field[keyword]
      ? change(value, { field, holder: values, path: here })
      : eachValue(value, (item, index) =>
          isValues(item) ? mapFields(keyword, field.items ?? field, item, change, childPath(here, index)) : item,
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

const keywordsIn = new WeakMap<Schema, ReadonlySet<string>>();

/** Whether a field of the schema, at any depth, has the keyword. */
export function uses(schema: Schema, keyword: keyof Schema): boolean {
  if (!keywordsIn.has(schema)) {
    const settings = allFields(schema).flatMap((field) => Object.entries(field));
    keywordsIn.set(schema, new Set(settings.flatMap(([name, setting]) => (setting ? name : []))));
  }
  return keywordsIn.get(schema)?.has(keyword) === true;
}
