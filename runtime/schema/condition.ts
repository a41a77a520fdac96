import { mentions } from "../text/mentions.js";
import { own, type Scalar, type Values } from "./schema.js";

/** A test of a sibling field. */
export type Condition =
  | { readonly field: string; readonly is: readonly Scalar[] }
  | { readonly field: string; readonly mentions: readonly string[] };

/** When an annotation such as `secret` applies. */
export type When = true | Condition;

/** Raise it with every change to what `looksLike` matches, so that stores rebuild their search indexes. */
export const LOOKS_LIKE_REVISION = 1;

/** None for an annotation that always applies, or never. */
export function conditionsOf(when: When | undefined): readonly Condition[] {
  return typeof when === "object" ? [when] : [];
}

/** The fields that decide whether an annotation applies. */
export function testedFields(when: When | undefined): string[] {
  return typeof when === "object" ? [when.field] : [];
}

/** Whether an annotation such as `secret` applies to a field of `holder`. */
export function holds(condition: When | undefined, holder: Values): boolean {
  if (condition === undefined || condition === true) return condition === true;
  const sibling = own(holder, condition.field);
  if ("is" in condition) return condition.is.some((value) => value === sibling);
  return typeof sibling === "string" && mentions(sibling, condition.mentions);
}
