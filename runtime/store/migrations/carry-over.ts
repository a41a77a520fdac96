import { decimalText } from "../../schema/decimal.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { eachValue } from "../../schema/walk.js";

/**
 * For each name in `next`, the name that held its data before. `renamedFrom` may stay in a spec for ever, so it
 * counts only while the new name is not stored yet.
 */
export function formerNames(
  stored: readonly string[],
  next: readonly (readonly [name: string, renamedFrom: string | undefined])[],
): Map<string, string> {
  const former = new Map<string, string>();
  for (const [name, from] of next) {
    if (from !== undefined && stored.includes(from) && !stored.includes(name)) former.set(name, from);
  }
  const taken = new Set(former.values());
  for (const [name] of next) if (stored.includes(name) && !taken.has(name)) former.set(name, name);
  return former;
}

/** Moves stored values to a record's new fields. `lose` is told the path of each value that has no place there. */
export function carryOver(
  was: Schema,
  now: Schema,
  values: Values,
  path: string,
  lose: (path: string) => void,
): Values {
  const fields = fieldsOf(now);
  const former = formerNames(
    Object.keys(was.properties ?? {}),
    fields.map(([name, field]) => [name, field.renamedFrom]),
  );
  const kept = new Set(former.values());
  for (const name of Object.keys(values)) if (!kept.has(name)) lose(`${path}.${name}`);

  const result: Values = {};
  for (const [name, field] of fields) {
    const from = former.get(name);
    const before = from === undefined ? undefined : own(was.properties, from);
    const value = from === undefined ? undefined : own(values, from);
    if (before && value !== undefined) {
      const [old, next] = [before.items ?? before, field.items ?? field];
      // The keys of a map are data and not fields, so it moves whole.
      const hasFields = old.properties && next.properties;
      result[name] = eachValue(value, (item) =>
        hasFields && isValues(item) ? carryOver(old, next, item, `${path}.${name}`, lose) : carried(field, item),
      );
    } else if (field.default !== undefined && (!before || now.required?.includes(name))) {
      result[name] = field.default;
    }
  }
  return result;
}

function carried({ renamedValues, ...field }: Schema, value: unknown): unknown {
  if (typeof value === "object") return value;
  if ((field.items ?? field).format === "decimal" && typeof value === "number") return decimalText(value);
  return own(renamedValues, String(value)) ?? value;
}
