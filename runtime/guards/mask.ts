import { holds } from "../schema/condition.js";
import { MASK, type Schema, type Values } from "../schema/schema.js";
import { anyField, eachValue, mapFields } from "../schema/walk.js";

export const hasSecrets: (schema: Schema) => boolean = anyField((field) => field.secret);

/** Replaces each secret, at any depth, but for those that are revealed to `role`. */
export function mask(schema: Schema, values: Values, role?: string): Values {
  if (!hasSecrets(schema)) return values;
  return mapFields(schema, values, (value, { field, holder }) => {
    const isRevealed = role !== undefined && field.revealTo?.includes(role);
    return holds(field.secret, holder) && !isRevealed ? eachValue(value, () => MASK) : value;
  });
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
