import type { Identity } from "../definition/identify.js";
import { own, type Schema } from "../schema/schema.js";
import { findMistakes } from "../schema/validator.js";

/** A claim that does not fit its declared field counts as missing. Any other is for handlers alone, and stays. */
export function fittingClaims(declared: Schema, claims: Identity["claims"] = {}): NonNullable<Identity["claims"]> {
  const fits = ([name, value]: [string, unknown]): boolean => {
    const field = own(declared.properties, name);
    return !field || findMistakes(field, value, "in").length === 0;
  };
  return Object.fromEntries(Object.entries(claims ?? {}).filter(fits));
}
