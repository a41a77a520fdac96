import type { Static, TUnsafe } from "typebox/type";
import * as Type from "typebox/type";
import { either, keys, oneOf, PROSE, scalar, setOf, text } from "./building-blocks.js";

export const TESTS = ["is", "mentions", "looksLike"] as const;

export const TESTED_FIELD = "The sibling to look at. Only looksLike: credential needs none.";

const ConditionSpec = keys("A test of a sibling field, or of the field's own value.", {
  field: text(TESTED_FIELD),
  is: setOf("Holds when the sibling has one of these values.", scalar("A value of the sibling."), 1),
  mentions: setOf(
    "Holds when the sibling mentions one of these terms, whatever their case or width.",
    text("A word, or a run of Chinese or Japanese.", PROSE),
    1,
  ),
  looksLike: oneOf(
    "secretName holds when the sibling names something secret, and credential when the field's own value is shaped like one.",
    ["secretName", "credential"],
  ),
});
export type ConditionSpec = Static<typeof ConditionSpec>;

export type WhenSpec = boolean | ConditionSpec | readonly ConditionSpec[];

/** The schema of a keyword that has its `effect` always, or under conditions. */
export function whenSpec(effect: string): TUnsafe<WhenSpec> {
  return either(
    `${effect}: always, under a condition, or under any one of a list of conditions.`,
    either("", Type.Boolean(), ConditionSpec),
    Type.Array(ConditionSpec, { minItems: 1 }),
  );
}

export function isList(written: WhenSpec): written is readonly ConditionSpec[] {
  return Array.isArray(written);
}
