import type { Condition, When } from "../../runtime/schema/condition.js";

const LIKENESSES = { secretName: "the name of a secret", credential: "a credential" };

export function conditionsOf(when: When | undefined): readonly Condition[] {
  return typeof when === "object" ? [when].flat() : [];
}

/** Any one of them suffices. */
export function conditionsText(conditions: readonly Condition[]): string {
  return conditions.map(conditionText).join(" or ");
}

function conditionText(condition: Condition): string {
  if ("looksLike" in condition) return `${condition.field} looks like ${LIKENESSES[condition.looksLike]}`;
  const [test, terms] = "is" in condition ? ["is", condition.is] : ["mentions", condition.mentions];
  const listed = terms.map((term) => JSON.stringify(term)).join(", ");
  return `${condition.field} ${test} ${terms.length > 1 ? "one of " : ""}${listed}`;
}
