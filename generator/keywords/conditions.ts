import type { Condition, When } from "../../runtime/schema/condition.js";
import type { Rename } from "../diff/renames.js";
import { type ConditionSpec, isList, type WhenSpec } from "../language/condition-spec.js";
import { without } from "../model/without.js";

const LIKENESSES = { secretName: "the name of a secret", credential: "a credential" };

export function whenModel(written: WhenSpec | undefined, { name }: { readonly name: string }): When | undefined {
  if (typeof written !== "object") return written || undefined;
  return isList(written) ? written.map((each) => condition(each, name)) : condition(written, name);
}

function condition(written: ConditionSpec, ownName: string): Condition {
  const { field = ownName, is, mentions = [], looksLike } = written;
  if (looksLike) return { field, looksLike };
  return is ? { field, is } : { field, mentions };
}

function conditionsOf(when: When | undefined): readonly Condition[] {
  return typeof when === "object" ? [when].flat() : [];
}

/** Any one of them suffices. */
export function conditionsText(conditions: When): string {
  return conditionsOf(conditions).map(conditionText).join(" or ");
}

function conditionText(condition: Condition): string {
  if ("looksLike" in condition) return `${condition.field} looks like ${LIKENESSES[condition.looksLike]}`;
  const [test, terms] = "is" in condition ? ["is", condition.is] : ["mentions", condition.mentions];
  const listed = terms.map((term) => JSON.stringify(term)).join(", ");
  return `${condition.field} ${test} ${terms.length > 1 ? "one of " : ""}${listed}`;
}

export function renamedWhen(when: When, { field }: { readonly field: Rename }): When {
  return typeof when === "object" ? conditionsOf(when).map((each) => ({ ...each, field: field(each.field) })) : when;
}

/** Has `say` word the rows in which `rule` holds and `other` may not, if there are any. It gets "" for all rows. */
export function lapse(
  rule: When | undefined,
  other: When | undefined,
  say: (rows: string) => string,
): string | undefined {
  if (rule === undefined || other === true) return undefined;
  if (rule === true) return say(other === undefined ? "" : ` unless ${conditionsText(other)}`);
  const lapsed = conditionsOf(rule).flatMap((condition) => uncovered(condition, conditionsOf(other)));
  return lapsed.length > 0 ? say(` when ${conditionsText(lapsed)}`) : undefined;
}

/** What is left of a condition without the values and terms that the same test of `others` has. */
function uncovered(condition: Condition, others: readonly Condition[]): Condition[] {
  const { field } = condition;
  const alike = others.filter((other) => other.field === field);
  if ("looksLike" in condition)
    return alike.some((other) => "looksLike" in other && other.looksLike === condition.looksLike) ? [] : [condition];
  if ("is" in condition) {
    const is = condition.is.filter((value) => !alike.some((other) => "is" in other && other.is.includes(value)));
    return is.length > 0 ? [{ field, is }] : [];
  }
  const terms = alike.flatMap((other) => ("mentions" in other ? other.mentions : []));
  const mentions = without(condition.mentions, terms);
  return mentions.length > 0 ? [{ field, mentions }] : [];
}
