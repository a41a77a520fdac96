import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { Field, FieldSet } from "../language/field.js";
import { hasExactlyOne } from "./exactly-one.js";
import { findField, isOpenScalar, isOpenText } from "./field-use.js";
import { checkValueFits, hasSoundRules } from "./value-fit.js";

/** A condition that can never hold would leave a secret unmasked, or HTML uncleaned, without a sign. */
export function checkConditions({ fieldSets }: Draft, report: Reporter): void {
  for (const set of fieldSets) {
    for (const field of set.fields) {
      checkCondition(field, "secret", set, report);
      checkCondition(field, "html", set, report);
    }
  }
}

function checkCondition(field: Field, keyword: "secret" | "html", set: FieldSet, report: Reporter): void {
  const condition = field.spec[keyword];
  if (typeof condition !== "object") return;
  const path = [...field.path, keyword];
  hasExactlyOne(condition, ["is", "mentions"], path, report);
  if (condition.field === undefined) return;

  const at = [...path, "field"];
  const use = "the field of a condition";
  const sibling = findField(condition.field, { declared: set }, at, report);
  if (!sibling) return;
  if (sibling === field || sibling.spec.html) {
    const reason = sibling === field ? "is the field that the condition is on" : "is HTML, which cleaning changes";
    report.atValue(at, "unfit-field", { field: sibling.name, use, reason, wanted: "another field beside it" });
  } else if (
    (condition.mentions ? isOpenText : isOpenScalar)(sibling, use, at, report) &&
    hasSoundRules(sibling, report)
  ) {
    for (const [index, value] of (condition.is ?? []).entries()) {
      checkValueFits(sibling, { what: "condition's value", value, path: [...path, "is", index] }, report);
    }
  }
}
