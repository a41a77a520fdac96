import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { DraftRecord } from "../language/record.js";
import { isOpenScalar, isOpenText } from "./field-use.js";

export function checkTables({ records, tools }: Draft, report: Reporter): void {
  for (const record of records.values()) {
    if (record.spec.table) checkTable(record, report);
    else if (record.spec.ownerField && !report.isLost([...record.path, "table"])) {
      const details = {
        key: "ownerField",
        owner: record.declared.owner,
        belongs: "table: records; others say owned: true",
      };
      report.atKey([...record.path, "ownerField"], "misplaced-key", details);
    }
  }
  for (const { name, path, demands, records: subjects } of tools) {
    const isUnordered = demands?.defaultOrder && !report.isLost([...path, "order"]);
    const showsTime = demands?.titlesAndTimes;
    if (!isUnordered && !showsTime) continue;
    for (const record of subjects) {
      if (record.columns.has("createdAt") || report.isFlawed(record.declared.path)) continue;
      report.atKey(path, "table-needs-field", {
        record: record.name,
        needs: showsTime ? `${name} has no createdAt to go by` : `${name} must state its order`,
        fix: showsTime
          ? "Give the table a createdAt, and declare it in fields."
          : "Add order, such as order: -publishedAt.",
      });
    }
  }
}

function checkTable({ name, path, spec, key, declared }: DraftRecord, report: Reporter): void {
  for (const own of ["softDelete", "renamedFrom"] as const) {
    const details = { key: own, owner: `${name}, a table: record`, belongs: "records whose table the server makes" };
    if (spec[own]) report.atKey([...path, own], "misplaced-key", details);
  }
  if (spec.owned && !spec.ownerField && !report.isLost([...path, "ownerField"])) {
    const fix = "Add ownerField, the column that holds the account.";
    report.atKey([...path, "owned"], "table-needs-field", { record: name, needs: "owned needs an ownerField", fix });
  }
  if (spec.owned === false && spec.ownerField) {
    const details = { key: "owned: false", owner: `${name}, which has an ownerField`, belongs: "shared records" };
    report.atKey([...path, "owned"], "misplaced-key", details);
  }
  const owner = declared.byName.get(spec.ownerField ?? "");
  if (owner) isOpenText(owner, "the ownerField", [...path, "ownerField"], report);
  if (isOpenScalar(key, "the key", key.path, report) && key.typeName !== "string" && key.typeName !== "integer") {
    const details = {
      field: key.name,
      use: "the key",
      reason: `is a ${key.typeName}`,
      wanted: "a string or integer field",
    };
    report.atKey(key.path, "unfit-field", details);
  }
}
