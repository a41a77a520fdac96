import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";
import type { Field } from "../language/field.js";
import { isScalarType, isTyped } from "../language/field.js";
import { fieldSchema } from "../model/field-schema.js";
import { checkOperand } from "./operands.js";

/** These would promise what nothing does with a claim. */
const NOT_FOR_CLAIMS = [
  "default",
  "secret",
  "revealTo",
  "summary",
  "searchable",
  "nullable",
  "keepNull",
  "clip",
] as const;

/** Claims are plain values, and each `from` names one that its field can hold. */
export function checkClaims(draft: Draft, report: Reporter): void {
  for (const { name, path, spec, typeName, lists } of draft.claims?.fields.filter(isTyped) ?? []) {
    if (!isScalarType(typeName) || lists > 1) {
      report.atValue([...path, "type"], "bad-value", {
        owner: `The claim ${quote(name)}`,
        problem: `cannot be of type ${spec.type ?? typeName}.`,
        allowed: "string, integer, number, decimal or boolean, with [] after it for a list",
      });
    }
    for (const key of NOT_FOR_CLAIMS.filter((each) => spec[each] !== undefined && !report.isFlawed([...path, each])))
      report.atKey([...path, key], "misplaced-key", {
        key,
        owner: `the claim ${quote(name)}`,
        belongs: "records and tools",
      });
  }
  for (const record of draft.records.values()) {
    for (const field of record.declared.fields) checkFrom(field, draft, report);
  }
}

function checkFrom(field: Field, draft: Draft, report: Reporter): void {
  const [{ from: written }, path] = [field.spec, [...field.path, "from"]];
  if (written === undefined || report.isFlawed(field.path)) return;
  if (!/^\$[^$]/.test(written)) {
    const fix = "Write $account or $claims.NAME. A fixed value is a default.";
    report.atValue(path, "bad-operand", { operand: written, problem: "is nothing that a caller has", fix });
  } else checkOperand({ written, path }, fieldSchema(field, "incoming"), "stored", draft, report);
  for (const key of (["default", "secret", "html", "references"] as const).filter(
    (each) => field.spec[each] !== undefined,
  )) {
    const details = {
      key,
      owner: `${quote(field.name)}, which is set from ${written}`,
      belongs: "fields that callers set",
    };
    report.atKey([...field.path, key], "misplaced-key", details);
  }
}
