import type { Condition, Schema } from "../../runtime/schema/schema.js";
import { conditionText, termsOf } from "../explain/condition-text.js";
import { without } from "./finding.js";
import { fieldPairs } from "./successors.js";
import { fieldPath } from "./value-rules.js";

type Rule = true | Condition | undefined;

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
function lapse(rule: Rule, other: Rule): string | undefined {
  if (rule === undefined || other === true) return undefined;
  if (rule === true) return other === undefined ? "" : ` unless ${conditionText(other)}`;
  const isAlike = other?.field === rule.field && "is" in other === "is" in rule;
  const lapsed = without(termsOf(rule), isAlike ? termsOf(other) : []);
  return lapsed.length > 0 ? ` when ${conditionText(rule, lapsed)}` : undefined;
}
