import type { Schema } from "../../runtime/schema/schema.js";
import { quoted } from "../diagnostics/wording.js";
import { KEYWORDS, keywordsIn } from "../keywords/all-keywords.js";
import { fieldPath, fieldsOf, isNeeded } from "../model/schema-tree.js";
import { listedValues, typeFits, typeName } from "./value-rules.js";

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
  const broken = KEYWORDS.flatMap(({ breaks }) => breaks?.(was, now) || []);
  if (before && after) return broken;
  // A list of values says exactly what was accepted, so a bound matters only where it cuts one of them off.
  const reached = before ? { ...was, ...spanOf(before) } : was;
  const tighter = keywordsIn(now)
    .filter(([{ name, narrows }, value]) => narrows?.(value, reached, name))
    .map(
      ([{ name }, value]) =>
        `now has ${name} ${quoted([value])} (was ${quoted([was[name as keyof Schema]]) || "unset"})`,
    );
  return [...broken, ...tighter];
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
      const changes = now.properties
        ? KEYWORDS.flatMap((each) => each.changesCalls?.(field, next, isNeeded(was, name)) || [])
        : [];
      return [...changes.map((change) => `The argument ${here} ${change}.`), ...narrowings(field, next, here)];
    }),
    ...demanded.map(
      (name) => `The argument ${fieldPath(path, name)} is ${before.has(name) ? "now" : "new and"} required.`,
    ),
  ];
}
