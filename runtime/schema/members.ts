import { withinBudget } from "./patterns/bounded-pattern.js";
import { isValues, type Schema } from "./schema.js";
import { type Direction, findMistakes } from "./validator.js";

export function isAnyJson({ type, anyOf }: Schema): boolean {
  return type === undefined && anyOf === undefined;
}

/**
 * Applies `change` to each item of a list and each value of a map. Of a union it takes the first form that fits the
 * value as it is, and otherwise the first that fits once it is changed.
 */
export function mapMembers(
  { items, additionalProperties, anyOf }: Schema,
  value: unknown,
  direction: Direction,
  change: (schema: Schema, value: unknown) => unknown,
): unknown {
  if (items && Array.isArray(value)) return withinBudget(() => value.map((item) => change(items, item)));
  if (additionalProperties && isValues(value) && !isAnyJson(additionalProperties)) {
    const changed = ([key, each]: [string, unknown]): [string, unknown] => [key, change(additionalProperties, each)];
    return withinBudget(() => Object.fromEntries(Object.entries(value).map(changed)));
  }
  if (!anyOf) return value;
  const fits = (form: Schema, candidate: unknown): boolean => findMistakes(form, candidate, direction).length === 0;
  const exact = anyOf.find((form) => fits(form, value));
  if (exact) return change(exact, value);
  for (const form of anyOf) {
    const changed = change(form, value);
    if (fits(form, changed)) return changed;
  }
  return value;
}
