import { hasSecrets, mask } from "../../guards/mask.js";
import { isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";

/**
 * The paths of a row's values that were masked and now would not be. `move` takes values to the new fields, where the
 * row is `values`. The mask guard itself is asked, so no kind of condition needs comparing here.
 */
export function unmaskedPaths(
  was: { readonly fields: Schema; readonly values: Values },
  now: { readonly fields: Schema; readonly values: Values },
  path: string,
  move: (values: Values) => Values = (values) => values,
): string[] {
  return hasSecrets(was.fields) ? compare(move(mask(was.fields, was.values)), mask(now.fields, now.values), path) : [];
}

function compare(before: unknown, after: unknown, path: string): string[] {
  if (before === MASK) return after === MASK || after === undefined ? [] : [path];
  if (Array.isArray(before) && Array.isArray(after))
    return before.flatMap((item, at) => compare(item, after[at], path));
  if (!isValues(before) || !isValues(after)) return [];
  return Object.entries(before).flatMap(([name, value]) => compare(value, own(after, name), `${path}.${name}`));
}
