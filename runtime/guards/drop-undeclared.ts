import { fieldsOf, isValues, own, type Schema, type Values } from "../schema/schema.js";
import { eachValue, variantOf } from "../schema/walk.js";

/** Keeps only what the schema declares. An unset field becomes null if it is nullable, and is otherwise left out. */
export function dropUndeclared(schema: Schema, result: unknown): Values {
  if (!isValues(result)) throw new Error("The result of a tool with `output` must be an object.");
  const declared: Values = {};
  for (const [name, field] of fieldsOf(variantOf(schema, result))) {
    const value = own(result, name) ?? null;
    const inner = field.items ?? field;
    const holdsObjects = inner.properties ?? inner.anyOf;
    if (value === null && !field.nullable) continue;
    declared[name] = holdsObjects
      ? eachValue(value, (item) => (isValues(item) ? dropUndeclared(inner, item) : item))
      : value;
  }
  return declared;
}
