import { conditionsOf } from "../schema/condition.js";
import { HIDDEN_MARK, isMarked } from "../schema/hidden-mark.js";
import type { Schema, Values } from "../schema/schema.js";
import { mapFields } from "../schema/walk.js";
import { MASK } from "../text/mask.js";

/** The owner can hide a single text that is secret by its own shape, unless a tool would hand it out with its mark. */
export function canHide({ type, secret, revealTo, html, format, enum: choices }: Schema): boolean {
  const isByShape = conditionsOf(secret).some((test) => "looksLike" in test && test.looksLike === "credential");
  return type === "string" && isByShape && !(revealTo ?? html ?? format ?? choices);
}

function mapHideable(schema: Schema, values: Values, change: (text: string, path: string) => string): Values {
  return mapFields("secret", schema, values, (value, { field, path }) =>
    typeof value === "string" && canHide(field) ? change(value, path) : value,
  );
}

/** The values as they were typed, and the paths of those that the owner hid. */
export function takeMarks(schema: Schema, values: Values): { fields: Values; hidden: string[] } {
  const hidden: string[] = [];
  const fields = mapHideable(schema, values, (text, path) => {
    if (!isMarked(text)) return text;
    hidden.push(path);
    return text.slice(HIDDEN_MARK.length);
  });
  return { fields, hidden };
}

export function putMarks(schema: Schema, fields: Values, hidden: readonly string[] = []): Values {
  const paths = new Set(hidden);
  return mapHideable(schema, fields, (text, path) => (paths.has(path) && text !== MASK ? HIDDEN_MARK + text : text));
}

/**
 * Hides again, wherever it now stands, each text that was hidden in `marked` before code rewrote it as `rewritten`.
 * One that was in the open at its place stays so, or a caller could test a guess by sending it beside the secret.
 */
export function keepMarks(schema: Schema, marked: Values, rewritten: Values): Values {
  const before = new Map<string, string>();
  mapHideable(schema, marked, (text, path) => {
    before.set(path, text);
    return text;
  });
  const texts = new Set(before.values());
  return mapHideable(schema, rewritten, (text, path) =>
    before.get(path) !== text && texts.has(HIDDEN_MARK + text) ? HIDDEN_MARK + text : text,
  );
}
