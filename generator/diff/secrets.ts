import type { Condition, When } from "../../runtime/schema/condition.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { conditionsOf, conditionsText } from "../explain/condition-text.js";
import { without } from "./finding.js";
import { fieldPairs } from "./successors.js";
import { fieldPath } from "./value-rules.js";

/** Says which fields, at any depth, have lost some of their masking or cleaning. */
export function exposures(was: Schema, now: Schema, path = ""): string[] {
  const [unmasked, uncleaned] = [lapse(was.secret, now.secret), lapse(was.html, now.html)];
  const revealed = was.secret && now.secret ? without(now.revealTo, was.revealTo) : [];
  const [inside, insideNow] = [was, now].map((schema) => schema.items ?? schema.additionalProperties);
  return [
    ...(unmasked === undefined ? [] : [`${path} is no longer secret${unmasked}, and so is unmasked.`]),
    ...(revealed.length > 0 ? [`The secret ${path} is now revealed to ${revealed.join(", ")}.`] : []),
    ...(uncleaned === undefined ? [] : [`${path} is no longer cleaned as html${uncleaned}.`]),
    // A value that becomes a list of itself, or the reverse, still holds the same fields.
    ...(inside || insideNow ? exposures(inside ?? unmarked(was), insideNow ?? unmarked(now), path) : []),
    ...fieldPairs(was, now).flatMap(({ name, was: field, now: next = now.properties ? undefined : {} }) =>
      next && !insideNow ? exposures(field, next, fieldPath(path, name)) : [],
    ),
  ];
}

function unmarked({ type, properties }: Schema): Schema {
  return { type, properties };
}

/** Says how a value that a client could read is now masked, if it is. */
export function hiddenMore(was: Schema, now: Schema): string | undefined {
  const masked = lapse(now.secret, was.secret);
  if (masked !== undefined) return `is now masked${masked}`;
  const roles = now.secret ? without(was.revealTo, now.revealTo) : [];
  return roles.length > 0 ? `is now masked for ${roles.join(", ")}` : undefined;
}

/** Words for the rows in which `rule` holds and `other` may not: empty for all of them, and nothing for none. */
function lapse(rule: When | undefined, other: When | undefined): string | undefined {
  if (rule === undefined || other === true) return undefined;
  const others = conditionsOf(other);
  if (rule === true) return other === undefined ? "" : ` unless ${conditionsText(others)}`;
  const lapsed = conditionsOf(rule).flatMap((condition) => uncovered(condition, others));
  return lapsed.length > 0 ? ` when ${conditionsText(lapsed)}` : undefined;
}

/** What is left of a condition without the values and terms that the same test of `others` has. */
function uncovered(condition: Condition, others: readonly Condition[]): Condition[] {
  const { field } = condition;
  const alike = others.filter((other) => other.field === field);
  if ("looksLike" in condition)
    return alike.some((other) => "looksLike" in other && other.looksLike === condition.looksLike) ? [] : [condition];
  if ("is" in condition) {
    const is = without(
      condition.is,
      alike.flatMap((other) => ("is" in other ? other.is : [])),
    );
    return is.length > 0 ? [{ field, is }] : [];
  }
  const mentions = without(
    condition.mentions,
    alike.flatMap((other) => ("mentions" in other ? other.mentions : [])),
  );
  return mentions.length > 0 ? [{ field, mentions }] : [];
}
