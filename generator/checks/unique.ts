import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { findField, isOpenScalar } from "./field-use.js";

/** A clash tells a caller that someone has the value, so a secret is never unique. */
export function checkUnique({ records }: Draft, report: Reporter): void {
  for (const record of records.values()) {
    for (const field of record.declared.fields.filter(({ spec, path }) => spec.unique && !report.isFlawed(path)))
      isOpenScalar(field, "unique", [...field.path, "unique"], report);
    for (const [set, names] of (record.spec.unique ?? []).entries()) {
      for (const [at, name] of names.entries()) {
        const path = [...record.path, "unique", set, at];
        const field = findField(name, { declared: record.declared }, path, report);
        if (field) isOpenScalar(field, "unique", path, report);
      }
    }
  }
}
