import { notAFeed } from "./feed-error.js";
import { checkNesting } from "./limits.js";

/** Parses JSON from a stranger into a value that is within the nesting limit and safe to give to feedsmith. */
export function screenJson(text: string): unknown {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (cause) {
    throw notAFeed("it is not valid JSON", cause);
  }
  screen(document, 1);
  return document;
}

function screen(value: unknown, depth: number): void {
  if (typeof value !== "object" || value === null) return;
  checkNesting(depth);
  for (const child of Object.values(value)) screen(child, depth + 1);
  // feedsmith takes an object with a `length` for an array, and would allocate that many slots.
  if (!Array.isArray(value)) Reflect.deleteProperty(value, "length");
}
