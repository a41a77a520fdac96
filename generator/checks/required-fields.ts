import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { Field } from "../language/field.js";
import { type DraftRecord, needsValue } from "../language/record.js";

/** Something must be able to give each required field its value. A hook can set any. */
export function checkRequiredFields({ records, tools }: Draft, report: Reporter): void {
  const unset = ({ path, spec, declared }: DraftRecord): readonly Field[] =>
    spec.hooks || report.isLost([...path, "hooks"]) ? [] : declared.fields;
  const needed = (record: DraftRecord): Field[] =>
    unset(record).filter((field) => needsValue(record, field) && !report.isLost([...field.path, "default"]));

  const creators = tools.filter(({ verb }) => verb === "create");
  const created = new Set(creators.flatMap((tool) => tool.records));
  for (const record of records.values()) {
    // Something else fills a table that no tool adds to.
    if ((record.spec.table || report.isLost([...record.path, "table"])) && !created.has(record)) continue;
    for (const { name, path } of needed(record).filter(({ spec }) => spec.readOnly)) {
      report.atKey([...path, "readOnly"], "never-set", { field: name });
    }
  }
  for (const { name, path, spec, records: subjects } of creators) {
    const at = [...path, "fields"];
    if (!spec.fields || report.isFlawed(at)) continue;
    const missing = subjects
      .flatMap(needed)
      .filter((field) => !field.spec.readOnly && !spec.fields?.includes(field.name));
    if (missing.length > 0)
      report.atKey(at, "create-misses-field", { tool: name, missing: missing.map((field) => field.name) });
  }
}
