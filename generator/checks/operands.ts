import { DECIMAL } from "../../runtime/policy/terms.js";
import type { Scalar, Schema } from "../../runtime/schema/schema.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { quoted } from "../diagnostics/wording.js";
import { typeFits } from "../diff/value-rules.js";
import type { Draft } from "../language/draft.js";
import { readOperand } from "../language/operand.js";
import type { WrittenOperand } from "../language/rule.js";
import { fieldSchema } from "../model/field-schema.js";
import { innermost } from "../model/schema-tree.js";
import { without } from "../model/without.js";

/** Whether an operand stands alone, among others of which a list claim gives several, or is what a field is set to. */
type OperandUse = "alone" | "among" | "stored";

/** Values of two kinds are never equal, and have no order. */
function kindOf({ type, format }: Schema): string {
  if (format === "decimal") return "a decimal";
  return type === "string" ? "text" : type === "boolean" ? "true or false" : "a number";
}

/** `subject` is the schema of one value of the field or argument that the operand meets. */
export function checkOperand(
  { written, path }: WrittenOperand,
  subject: Schema,
  use: OperandUse,
  { claims }: Draft,
  report: Reporter,
): void {
  const operand = readOperand(written);
  const refuse = (problem: string, fix = `Give ${kindOf(subject)}.`): void =>
    report.atValue(path, "bad-operand", { operand: written, problem, fix });
  if (operand === undefined) {
    refuse("means nothing", "Write $account or $claims.NAME, or begin with $$ for a dollar sign.");
  } else if (typeof operand !== "object") {
    const problem = whyUnfit(operand, subject);
    if (problem) refuse(problem, subject.enum && `Give one of ${quoted(subject.enum)}.`);
  } else if ("account" in operand) {
    if (kindOf(subject) !== "text" || (use === "stored" && subject.enum))
      refuse("is any text, which does not fit here");
  } else {
    const [name, place] = [operand.claim, ["permissions", "claims"]];
    const claim = claims?.byName.get(name);
    if (!claim) {
      if ([name, `${name}?`].some((key) => report.isLost([...place, key]))) return;
      report.atValue(path, "unknown-claim", { name, known: [...(claims?.byName.keys() ?? [])] });
    } else if (!report.isFlawed(claim.path)) {
      const [value, lists] = innermost(fieldSchema(claim, "incoming"));
      if (lists && use !== "among") refuse("is a list", "Use it under in or notIn, or name a claim with one value.");
      else if (!isComparable(value, subject)) refuse(`is ${kindOf(value)}, which does not fit here`);
      else if (use === "stored" && !isHeldBy(value, subject))
        refuse("may be a value that the field does not take", "Give the claim the field's type and enum.");
    }
  }
}

function isComparable(value: Schema, subject: Schema): boolean {
  return kindOf(value) === kindOf(subject) || (subject.format === "decimal" && kindOf(value) === "a number");
}

function isHeldBy(value: Schema, field: Schema): boolean {
  const isListed = !field.enum || (value.enum !== undefined && without(value.enum, field.enum).length === 0);
  return typeFits(value, field) && isListed && (field.format !== "date-time" || value.format === field.format);
}

function whyUnfit(literal: Scalar, subject: Schema): string | undefined {
  const { type, format, enum: values } = subject;
  if (format === "decimal")
    return typeof literal === "number" || DECIMAL.test(String(literal)) ? undefined : "is not a decimal";
  if (typeof literal !== (type === "integer" ? "number" : type)) return `is not ${kindOf(subject)}`;
  if (type === "integer" && !Number.isSafeInteger(literal)) return "is not a whole number";
  if (typeof literal === "string" && (!literal.isWellFormed() || literal.includes("\0"))) return "cannot be stored";
  if (format === "date-time" && !/^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/i.test(String(literal)))
    return "is not a time such as 2026-01-31T09:30:00Z";
  return values && !values.includes(literal) ? "is none of the field's values" : undefined;
}
