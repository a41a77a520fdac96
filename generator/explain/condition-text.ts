import type { Condition } from "../../runtime/schema/schema.js";

export function termsOf(condition: Condition): readonly unknown[] {
  return "is" in condition ? condition.is : condition.mentions;
}

export function conditionText(condition: Condition, terms: readonly unknown[] = termsOf(condition)): string {
  return `${condition.field} ${"is" in condition ? "is" : "mentions"} ${terms.length > 1 ? "one of " : ""}${terms.map((term) => JSON.stringify(term)).join(", ")}`;
}
