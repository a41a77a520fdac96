import type { Schema } from "../../runtime/schema/schema.js";
import { quoted } from "../diagnostics/wording.js";
import { KEYWORDS } from "../keywords/all-keywords.js";
import { fieldPath, fieldsOf } from "../model/schema-tree.js";
import { typeFits, typeName } from "./value-rules.js";

/** Says how a result under `now` may surprise a client that was written for `was`. New fields surprise none. */
export function resultChanges(was: Schema, now: Schema, path = ""): string[] {
  const subject = path === "" ? "The result" : `The result's ${path}`;
  if (was.anyOf || now.anyOf) return variantChanges(was.anyOf ?? [was], now.anyOf ?? [now], path, subject);
  if (!typeFits(now, was)) return [`${subject} was ${typeName(was)}, and is now ${typeName(now)}.`];
  const entries = was.additionalProperties;
  return [
    ...KEYWORDS.flatMap(({ surprises }) => surprises?.(was, now) || []).map((surprise) => `${subject} ${surprise}.`),
    ...(was.items && now.items ? resultChanges(was.items, now.items, `${path}[]`) : []),
    ...(entries && !now.properties ? resultChanges(entries, now.additionalProperties ?? {}, `${path}.*`) : []),
    ...fieldChanges(was, now, path),
  ];
}

function variantChanges(before: readonly Schema[], after: readonly Schema[], path: string, subject: string): string[] {
  const tagOf = ({ properties }: Schema) => properties?.type?.const;
  return after.flatMap((now) => {
    const tag = tagOf(now);
    const alike = before.filter((was) => tagOf(was) === tag && typeFits(now, was));
    const changes = alike.map((was) => resultChanges(was, now, path));
    const kind = tag === undefined ? typeName(now) : `of the type ${quoted([tag])}`;
    return changes.find(({ length }) => length === 0) ?? changes[0] ?? `${subject} may now be ${kind}.`;
  });
}

function fieldChanges(was: Schema, now: Schema, path: string): string[] {
  const after = fieldsOf(now);
  return [...fieldsOf(was)].flatMap(([name, field]) => {
    const [next, here] = [after.get(name), fieldPath(path, name)];
    const wasAlwaysThere = was.required?.includes(name);
    // The flag goes with the last `clip`, and no client misses it.
    if (!next) return name === "truncated" && !wasAlwaysThere ? [] : `The result's ${here} is removed.`;
    const mayBeMissing = wasAlwaysThere && !now.required?.includes(name);
    return [...(mayBeMissing ? [`The result's ${here} may now be missing.`] : []), ...resultChanges(field, next, here)];
  });
}
