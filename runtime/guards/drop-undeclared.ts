import { isAnyJson, mapMembers } from "../schema/members.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../schema/schema.js";
import { variantOf } from "../schema/walk.js";

/** Keeps only what the schema declares. An unset field becomes null if it is nullable, and is otherwise left out. */
export function dropUndeclared(schema: Schema, result: unknown): Values {
  if (!isValues(result)) throw new Error("A record's fields must be an object.");
  const declared: Values = {};
  for (const [name, field] of fieldsOf(variantOf(schema, result))) {
    const value = own(result, name);
    if (value !== undefined && value !== null) declared[name] = declaredPart(field, value);
    else if (standsAsNull(field, value)) declared[name] = null;
  }
  return declared;
}

export function standsAsNull(field: Schema, unset: null | undefined): boolean {
  return field.nullable === true || (unset === null && isAnyJson(field));
}

export function declaredPart(schema: Schema, value: unknown): unknown {
  if (isValues(value) && variantOf(schema, value).properties) return dropUndeclared(schema, value);
  return mapMembers(schema, value, "out", declaredPart);
}
