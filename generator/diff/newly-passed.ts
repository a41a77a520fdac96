import type { Schema } from "../../runtime/schema/schema.js";
import { TRUNCATED } from "../model/field-schema.js";
import { fieldPath, fieldsOf, formsOf } from "../model/schema-tree.js";

const ANY_KEY = "*";

/**
 * Someone else's data is cut down to the fields that the spec declares. These are the paths that `now` lets through
 * and none of `before` did.
 */
export function newlyPassed(before: readonly Schema[], now: Schema, path: string): string[] {
  const earlier = before.flatMap(valuesIn);
  if (earlier.some(isAny)) return [];
  const paths = valuesIn(now).flatMap((value) => {
    if (isAny(value)) return fieldPath(path, ANY_KEY);
    return membersOf(value).flatMap(([name, member]) => {
      const former = earlier.flatMap((each) => fieldsOf(each).get(name) ?? each.additionalProperties ?? []);
      const here = fieldPath(path, name);
      return former.length > 0 ? newlyPassed(former, member, here) : here;
    });
  });
  return [...new Set(paths)];
}

const isAny = ({ type }: Schema): boolean => type === undefined;

/** A value has the same fields in a list or a union as it has alone. */
function valuesIn(schema: Schema): Schema[] {
  return formsOf(schema).flatMap((form) => (form.items ? valuesIn(form.items) : form));
}

/** The mark that comes with `clip` is the server's own. */
function membersOf(value: Schema): [string, Schema][] {
  if (value.additionalProperties) return [[ANY_KEY, value.additionalProperties]];
  return [...fieldsOf(value)].filter(([, field]) => field !== TRUNCATED.schema);
}
