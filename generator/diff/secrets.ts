import type { Schema } from "../../runtime/schema/schema.js";
import { ledBy } from "../keywords/all-keywords.js";
import { fieldPath } from "../model/schema-tree.js";
import { fieldPairs } from "./successors.js";

const IN_ORDER = ledBy("secret", "revealTo");

/** Says which fields, at any depth, have lost some of their masking or cleaning. */
export function exposures(was: Schema, now: Schema, path = ""): string[] {
  const [inside, insideNow] = [was, now].map((schema) => schema.items ?? schema.additionalProperties);
  return [
    ...IN_ORDER.flatMap(({ exposes }) => exposes?.(was, now, path) || []),
    // A value that becomes a list of itself, or the reverse, still holds the same fields.
    ...(inside || insideNow ? exposures(inside ?? unmarked(was), insideNow ?? unmarked(now), path) : []),
    ...fieldPairs(was, now).flatMap(({ name, was: field, now: next = now.properties ? undefined : {} }) =>
      next && !insideNow ? exposures(field, next, fieldPath(path, name)) : [],
    ),
  ];
}

function unmarked({ type, properties }: Schema): Schema {
  return { type, properties };
}
