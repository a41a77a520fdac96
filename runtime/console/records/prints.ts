import { isDeepStrictEqual } from "node:util";
import { fieldsOf, isValues, own, type Schema } from "../../schema/schema.js";
import { tidy } from "./form-values.js";

/** A keyed digest, from which nothing of the text can be learned. */
export type Digest = (text: string) => string;

/**
 * A value's shape, with a digest in the place of each single value and `""` for an empty one. An edit form carries
 * the print of what it was opened with, which tells what has changed since and is neither large nor secret.
 */
export function printOf(field: Schema, value: unknown, digest: Digest): unknown {
  const { items } = field;
  if (items) return listOf(value).map((item) => printOf(items, item, digest));
  if (field.properties) {
    return Object.fromEntries(
      fieldsOf(field).map(([name, inner]) => [name, printOf(inner, part(value, name), digest)]),
    );
  }
  const tidied = field.type === "boolean" ? value === true : tidy(value);
  return tidied === undefined ? "" : digest(JSON.stringify(tidied));
}

/** A print that a form sent back, or nothing if it is not one. */
export function parsePrint(text: string | undefined): unknown {
  try {
    const print: unknown = JSON.parse(text ?? "");
    // What is nested too deep for this would be too deep for the merge.
    tidy(print);
    return isValues(print) ? print : undefined;
  } catch {
    return undefined;
  }
}

export const isSame = (a: unknown, b: unknown): boolean => isDeepStrictEqual(tidy(a), tidy(b));
export const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);
export const part = (value: unknown, name: string): unknown => (isValues(value) ? own(value, name) : undefined);
