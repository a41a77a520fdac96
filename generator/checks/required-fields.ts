import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { Field } from "../language/field.js";
import { type DraftRecord, needsValue } from "../language/record.js";

/** Something must be able to give each required field its value. */
export function checkRequiredFields({ records }: Draft, report: Reporter): void {
  for (const record of records.values()) {
    if (report.isLost([...record.path, "table"])) continue;
    for (const { name, path } of neededFields(record, report).filter(({ spec }) => spec.readOnly)) {
      report.atKey([...path, "readOnly"], "never-set", { field: name });
    }
  }
}

/** The fields of a new row that only a caller can fill. A hook can set any. */
export function neededFields(record: DraftRecord, report: Reporter): Field[] {
  if (record.spec.hooks || report.isLost([...record.path, "hooks"])) return [];
  return record.declared.fields.filter(
    (field) => needsValue(record, field) && !report.isLost([...field.path, "default"]),
  );
}
