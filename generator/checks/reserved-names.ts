import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { isReservedType, someField } from "../language/field.js";
import { type DraftRecord, TAKEN_BESIDE_KEYS, TIMES } from "../language/record.js";

const CUT_MARK = "the mark that says when a clipped field was cut";

export function checkReservedNames({ spec, records, fieldSets }: Draft, report: Reporter): void {
  for (const name of Object.keys(spec.types ?? {}).filter(isReservedType)) {
    report.atKey(["types", name], "reserved-name", { noun: "type", name, taken: "a built-in type" });
  }
  for (const record of records.values()) checkColumns(record, report);
  for (const { place, fields, byName } of fieldSets) {
    const mark = byName.get("truncated");
    if (!mark || place === "input" || !someField(fields, (field) => field.spec.clip)) continue;
    report.atKey(mark.path, "reserved-name", { noun: "field", name: mark.name, taken: CUT_MARK });
  }
}

function checkColumns({ spec, path, key, keys, declared }: DraftRecord, report: Reporter): void {
  if (report.isLost([...path, "table"])) return;
  const { table, ownerField } = spec;
  const times = table ? [] : TIMES;
  const implied = table ? [...keys.map(({ name }) => name), ownerField ?? []].flat() : ["id", key.name, ...times];
  for (const { name, path } of declared.fields) {
    // A table's key and owner may be declared, under exactly their names.
    const taken = implied.find((each) => each.toLowerCase() === name.toLowerCase() && !(table && each === name));
    if (taken) report.atKey(path, "reserved-name", { noun: "field", name, taken: `the record's own ${taken}` });
  }
  for (const { name } of keys.filter(({ name }) => [...times, ...TAKEN_BESIDE_KEYS].includes(name))) {
    const details = { noun: "key", name, taken: "something else that tools take or return beside it" };
    report.atValue([...path, "key"], "reserved-name", details);
  }
}
