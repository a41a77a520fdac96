import type { Schema } from "../../runtime/schema/schema.js";
import { keywordsIn } from "../keywords/all-keywords.js";
import { fieldsOf, isNeeded } from "../model/schema-tree.js";
import { quoted, without } from "./finding.js";
import { fieldPath, listedValues, typeFits, typeName } from "./value-rules.js";

/** Says how `now` refuses something that `was` accepted. */
export function narrowings(was: Schema, now: Schema, path = ""): string[] {
  if (was.anyOf) return was.anyOf.flatMap((variant) => narrowings(variant, now, path));
  if (now.anyOf) {
    const isTaken = now.anyOf.some((variant) => narrowings(was, variant, path).length === 0);
    return isTaken ? [] : [`The argument ${path} no longer takes every ${typeName(was)} that it did.`];
  }
  if (!typeFits(was, now)) return [`The argument ${path} was ${typeName(was)}, and is now ${typeName(now)}.`];
  const entries = now.additionalProperties;
  return [
    ...stricterRules(was, now).map((rule) => `The argument ${path} ${rule}.`),
    ...(was.items && now.items ? narrowings(was.items, now.items, `${path}[]`) : []),
    ...(entries && !was.properties ? narrowings(was.additionalProperties ?? {}, entries, `${path}.*`) : []),
    ...(now.type === "object" ? fieldNarrowings(was, now, path) : []),
  ];
}

function stricterRules(was: Schema, now: Schema): string[] {
  const [before, after] = [listedValues(was), listedValues(now)];
  if (before && after) {
    const dropped = without(before, after);
    return dropped.length > 0 ? [`no longer takes ${quoted(dropped)}`] : [];
  }
  // A list of values says exactly what was accepted, so a bound matters only where it cuts one of them off.
  const reached = before ? { ...was, ...spanOf(before) } : was;
  const tighter = keywordsIn(now)
    .filter(([{ name, narrows }, value]) => narrows?.(value, reached, name))
    .map(
      ([{ name }, value]) =>
        `now has ${name} ${quoted([value])} (was ${quoted([was[name as keyof Schema]]) || "unset"})`,
    );
  return [...(after ? [`now takes only ${quoted(after)}`] : []), ...tighter];
}

function spanOf(values: readonly unknown[]): Schema {
  const lengths = values.map((value) => [...String(value)].length);
  const numbers = values.filter((value) => typeof value === "number");
  return numbers.length > 0
    ? { minimum: Math.min(...numbers), maximum: Math.max(...numbers) }
    : { minLength: Math.min(...lengths), maxLength: Math.max(...lengths) };
}

function fieldNarrowings(was: Schema, now: Schema, path: string): string[] {
  const [before, after] = [fieldsOf(was), fieldsOf(now)];
  const demanded = [...after.keys()].filter((name) => isNeeded(now, name) && !isNeeded(was, name));
  return [
    ...(now.properties && !was.properties ? [`The argument ${path} no longer takes any key.`] : []),
    ...[...before].flatMap(([name, field]) => {
      const next = now.properties ? after.get(name) : (now.additionalProperties ?? {});
      const here = fieldPath(path, name);
      if (!next) return `The argument ${here} is removed.`;
      const ofNull = now.properties ? nullChanges(field, next, isNeeded(was, name)) : [];
      return [...ofNull.map((change) => `The argument ${here} ${change}.`), ...narrowings(field, next, here)];
    }),
    ...demanded.map(
      (name) => `The argument ${fieldPath(path, name)} is ${before.has(name) ? "now" : "new and"} required.`,
    ),
  ];
}

/** Some clients send null for each argument that they leave out, so keeping it changes what their calls mean. */
function nullChanges(was: Schema, now: Schema, wasNeeded: boolean): string[] {
  if (was.keepNull) return now.keepNull ? [] : ["no longer hands null to the handler"];
  return now.keepNull && !wasNeeded ? ["now hands null to the handler, where it counted as left out"] : [];
}
