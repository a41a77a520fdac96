import { holds } from "../schema/condition.js";
import { fieldsOf, isValues, MASK, own, type Schema, type Values } from "../schema/schema.js";
import { anyField, eachValue, mapFields, variantOf } from "../schema/walk.js";

export const hasSecrets: (schema: Schema) => boolean = anyField((field) => field.secret);

/** Replaces each secret, at any depth, but for those that are revealed to `role`. */
export function mask(schema: Schema, values: Values, role?: string): Values {
  if (!hasSecrets(schema)) return values;
  // It runs twice for each row of a reply, so it passes over the fields that hold no secret, which `mapFields` would not.
  const masked = { ...values };
  for (const [name, field] of fieldsOf(variantOf(schema, values))) {
    const value = field.secret || hasSecrets(field) ? own(values, name) : undefined;
    if (value === undefined || value === null) continue;
    const isHidden = holds(field.secret, values) && !(role !== undefined && field.revealTo?.includes(role));
    masked[name] = eachValue(value, (item) => {
      if (isHidden) return MASK;
      return isValues(item) ? mask(field.items ?? field, item, role) : item;
    });
  }
  return masked;
}

/** The values that are secret, or that would be under another sibling. */
export function secretsIn(schema: Schema, values: Values): string[] {
  const secrets: string[] = [];
  if (!hasSecrets(schema)) return secrets;
  mapFields(schema, values, (value, { field }) => {
    if (field.secret) eachValue(value, (item) => item === MASK || secrets.push(String(item)));
    return value;
  });
  return secrets;
}
