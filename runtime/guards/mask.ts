import { isRevealedTo } from "../policy/secrets.js";
import { holds } from "../schema/condition.js";
import type { Schema, Values } from "../schema/schema.js";
import { eachValue, mapFields, uses } from "../schema/walk.js";
import { MASK } from "../text/mask.js";

export const hasSecrets = (schema: Schema): boolean => uses(schema, "secret");

export function isHidden(field: Schema, holder: Values, role: string | undefined): boolean {
  return holds(field.secret, holder) && !isRevealedTo(field, role);
}

/** Replaces each secret, at any depth, but for those that are revealed to `role`. */
export function mask(schema: Schema, values: Values, role?: string): Values {
  return mapFields("secret", schema, values, (value, { field, holder }) =>
    isHidden(field, holder, role) ? eachValue(value, () => MASK) : value,
  );
}

/** The values that are secret, or that would be under another sibling. */
export function secretsIn(schema: Schema, values: Values): string[] {
  const secrets: string[] = [];
  mapFields("secret", schema, values, (value) =>
    eachValue(value, (item) => item === MASK || secrets.push(String(item))),
  );
  return secrets;
}
