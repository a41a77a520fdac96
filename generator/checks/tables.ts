import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { DraftRecord } from "../language/record.js";
import { defaultOrder } from "../language/record.js";
import { neededCells, resourceOf } from "../language/tool.js";
import type { Path } from "../load/tree.js";
import { findField, isOpenScalar, isOpenText } from "./field-use.js";

export function checkTables({ records, tools }: Draft, report: Reporter): void {
  for (const record of records.values()) {
    if (record.spec.table) checkTable(record, report);
    else if (!report.isLost([...record.path, "table"])) checkOwnTable(record, report);
  }
  for (const tool of tools) {
    const lacks = (record: DraftRecord, needs: string, fix: string): void => {
      if (!report.isFlawed(record.path) && !report.isFlawed(tool.path))
        report.atKey(tool.path, "table-needs-field", { record: record.name, needs, fix });
    };
    const seeks = Object.values(tool.spec.filters ?? {}).some(({ matches }) => matches);
    const written = neededCells(tool).flatMap((cell) =>
      cell.startsWith("read:") ? [] : (records.get(resourceOf(cell)) ?? []),
    );
    for (const record of new Set([...tool.records, ...written])) {
      if (record.keys.length === 0 && (!tool.demands?.noKey || seeks))
        lacks(
          record,
          `${tool.name} has no key to go by`,
          "Give it a key. Without one it can only be listed, and not searched.",
        );
      else if (!defaultOrder(record))
        lacks(record, `${tool.name} has nothing to sort by`, "Declare a field with a single value.");
      else if (tool.mixed && record.keys.length > 1)
        lacks(record, `${tool.name} has no single id for it`, "Give the record a tool of its own.");
      else if (tool.mixed && tool.demands?.titles && !record.columns.has("createdAt"))
        lacks(
          record,
          `${tool.name} has no createdAt to go by`,
          "Declare createdAt in its fields, with the column that holds it.",
        );
    }
  }
}

function checkOwnTable({ path, spec, declared }: DraftRecord, report: Reporter): void {
  const refuse = (at: Path, key: string, belongs = "table: records"): void =>
    report.atKey(at, "misplaced-key", { key, owner: declared.owner, belongs });
  if (spec.ownerField) refuse([...path, "ownerField"], "ownerField", "table: records; others say owned: true");
  if (Array.isArray(spec.key)) refuse([...path, "key"], "A list as the key");
  if (spec.source !== undefined) refuse([...path, "source"], "source", "records that name their table too");
  else for (const field of declared.fields) if (field.spec.column) refuse([...field.path, "column"], "column");
}

function checkTable({ name, path, spec, keys, declared }: DraftRecord, report: Reporter): void {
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
  for (const key of keys) {
    if (!isOpenScalar(key, "the key", key.path, report) || key.typeName === "string" || key.typeName === "integer")
      continue;
    const details = {
      field: key.name,
      use: "the key",
      reason: `is a ${key.typeName}`,
      wanted: "a string or integer field",
    };
    report.atKey(key.path, "unfit-field", details);
  }
  for (const [at, part] of (Array.isArray(spec.key) ? spec.key : []).entries())
    findField(part, { declared }, [...path, "key", at], report);
  // One could be secret and the other not.
  const columns = new Map<string, string>();
  for (const field of declared.fields) {
    const [column, details] = [
      field.spec.column ?? field.name,
      { noun: "field", name: field.name, where: "as a column" },
    ];
    const other = columns.get(column);
    if (other !== undefined && !report.isFlawed(field.path))
      report.atKey(field.path, "name-collision", { ...details, other });
    columns.set(column, field.name);
  }
}
