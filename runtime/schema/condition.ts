import { hasCredential } from "../text/credential-shapes.js";
import { MASK } from "../text/mask.js";
import { mentions } from "../text/mentions.js";
import { namesSecret } from "../text/secret-names.js";
import { isMarked } from "./hidden-mark.js";
import { own, type Scalar, type Values } from "./schema.js";

/** A test of a sibling field, or for `looksLike: "credential"` of the field's own value. */
export type Condition =
  | { readonly field: string; readonly is: readonly Scalar[] }
  | { readonly field: string; readonly mentions: readonly string[] }
  | { readonly field: string; readonly looksLike: "secretName" | "credential" };

/** When an annotation such as `secret` applies. Of several conditions, any one suffices. */
export type When = true | Condition | readonly Condition[];

/**
 * Raise it with every change to what `looksLike` matches, so that stores rebuild their search indexes. A new revision
 * may only match more, since a migration cannot tell what an older one hid.
 */
export const LOOKS_LIKE_REVISION = 2;

/** None for an annotation that always applies, or never. */
export function conditionsOf(when: When | undefined): readonly Condition[] {
  if (typeof when !== "object") return [];
  return "field" in when ? [when] : when;
}

/** The fields that decide whether an annotation applies. */
export function testedFields(when: When | undefined): string[] {
  return [...new Set(conditionsOf(when).map(({ field }) => field))];
}

/** `when` without its tests of the field's own value, which `name` names. */
export function onSiblings(when: When | undefined, name: string): When {
  return when === true || conditionsOf(when).filter(({ field }) => field !== name);
}

/** Whether an annotation such as `secret` applies to a field of `holder`. */
export function holds(when: When | undefined, holder: Values): boolean {
  return when === true || conditionsOf(when).some((condition) => passes(condition, own(holder, condition.field)));
}

function passes(condition: Condition, value: unknown): boolean {
  if ("is" in condition) return condition.is.some((each) => each === value);
  if ("mentions" in condition) return typeof value === "string" && mentions(value, condition.mentions);
  if (condition.looksLike === "secretName") return typeof value === "string" && namesSecret(value);
  // The mask counts, so that a value which was masked for its shape is still known for a secret.
  return [value]
    .flat()
    .some((text) => typeof text === "string" && (text === MASK || hasCredential(text) || isMarked(text)));
}
