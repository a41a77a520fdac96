import type { Reporter } from "../diagnostics/reporter.js";
import { type ConditionSpec, isList, TESTED_FIELD, TESTS } from "../language/condition-spec.js";
import type { Draft } from "../language/draft.js";
import type { Field, FieldSet } from "../language/field.js";
import type { Path } from "../load/tree.js";
import { hasExactlyOne } from "./exactly-one.js";
import { findField, isOpenScalar, isOpenText } from "./field-use.js";
import { checkValueFits, hasSoundRules } from "./value-fit.js";

const USE = "the field of a condition";
const IS_HTML = "is HTML, which cleaning changes";

/** A condition, and where it is written. */
interface WrittenCondition {
  readonly condition: ConditionSpec;
  readonly path: Path;
}

/** A condition that can never hold would leave a secret unmasked, or HTML uncleaned, without a sign. */
export function checkConditions({ fieldSets }: Draft, report: Reporter): void {
  for (const set of fieldSets) {
    for (const field of set.fields) {
      for (const placed of conditionsOn(field)) {
        const { condition, path } = placed;
        const hasTest = hasExactlyOne(condition, TESTS, path, report);
        if (condition.looksLike === "credential") checkOwnTest(placed, field, report);
        else if (condition.field !== undefined) checkSiblingTest(placed, condition.field, field, set, report);
        else if (hasTest && !report.isLost([...path, "field"]))
          report.atKey(path, "missing-key", { owner: path.join("."), key: "field", meaning: TESTED_FIELD });
      }
    }
  }
}

function conditionsOn(field: Field): WrittenCondition[] {
  return (["secret", "html"] as const).flatMap((keyword): WrittenCondition[] => {
    const [written, path] = [field.spec[keyword], [...field.path, keyword]];
    if (typeof written !== "object") return [];
    if (!isList(written)) return [{ condition: written, path }];
    return written.map((condition, index) => ({ condition, path: [...path, index] }));
  });
}

function checkOwnTest({ condition, path }: WrittenCondition, { name, spec }: Field, report: Reporter): void {
  const { field = name } = condition;
  const [at, use] = [[...path, "field"], "tested for a credential"];
  if (field !== name) {
    const reason = "is not the field that the condition is on";
    report.atValue(at, "unfit-field", { field, use, reason, wanted: `${name}, or leave field out` });
  } else if (spec.html) {
    report.atValue(at, "unfit-field", { field, use, reason: IS_HTML, wanted: "a field beside it, with another test" });
  }
}

function checkSiblingTest(
  { condition, path }: WrittenCondition,
  name: string,
  field: Field,
  set: FieldSet,
  report: Reporter,
): void {
  const at = [...path, "field"];
  const sibling = findField(name, { declared: set }, at, report);
  if (!sibling) return;
  const canBeTested = condition.mentions || condition.looksLike ? isOpenText : isOpenScalar;
  if (sibling === field || sibling.spec.html) {
    const reason = sibling === field ? "is the field that the condition is on" : IS_HTML;
    report.atValue(at, "unfit-field", { field: name, use: USE, reason, wanted: "another field beside it" });
  } else if (canBeTested(sibling, USE, at, report) && hasSoundRules(sibling, report)) {
    for (const [index, value] of (condition.is ?? []).entries()) {
      checkValueFits(sibling, { what: "condition's value", value, path: [...path, "is", index] }, report);
    }
  }
}
