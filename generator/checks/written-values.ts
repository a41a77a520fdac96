import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { checkValueFits, hasSoundRules } from "./value-fit.js";

/** Holds each field's enum, default and examples to the field's own rules. */
export function checkWrittenValues({ fieldSets }: Draft, report: Reporter): void {
  const sound = fieldSets.flatMap(({ fields }) => fields).filter((field) => hasSoundRules(field, report));
  for (const field of sound) {
    const { path, spec } = field;
    const member = { ...field, lists: 0, spec: { ...spec, enum: undefined } };
    for (const [index, value] of (spec.enum ?? []).entries()) {
      checkValueFits(member, { what: "enum value", value, path: [...path, "enum", index] }, report);
    }
    if (report.isFlawed([...path, "enum"])) continue;
    if (spec.default !== undefined) {
      checkValueFits(field, { what: "default", value: spec.default, path: [...path, "default"] }, report);
    }
    for (const [index, value] of (spec.examples ?? []).entries()) {
      checkValueFits(field, { what: "example", value, path: [...path, "examples", index] }, report);
    }
  }
}
