import { milliseconds } from "../language/duration.js";
import { labelModel } from "../language/label-spec.js";
import type { DraftRecord } from "../language/record.js";
import { uniqueSets } from "../language/record.js";
import { tableName } from "../language/source-spec.js";
import { defined } from "./defined.js";
import { objectSchema } from "./field-schema.js";
import type { RecordModel } from "./model.js";
import type { FileAt } from "./tool-model.js";

export function recordModel(
  record: DraftRecord,
  indexing: Pick<RecordModel, "indexes" | "matched">,
  fileAt: FileAt,
): RecordModel {
  const { table, source, ownerField, owned, softDelete, renamedFrom, hooks } = record.spec;
  const keep = typeof softDelete === "object" ? softDelete.keep : undefined;
  return defined({
    name: record.name,
    label: labelModel(record.spec.label),
    plural: labelModel(record.spec.plural),
    fields: objectSchema(record.declared, "incoming"),
    key: record.key.name,
    keys: record.keys.length === 1 ? undefined : record.keys.map(({ name }) => name),
    titleField: record.title?.name,
    owned: owned || ownerField !== undefined || undefined,
    softDelete: softDelete ? (keep ? { keepMs: milliseconds(keep) } : {}) : undefined,
    renamedFrom,
    table: table === undefined ? undefined : defined({ ...tableName(table), source, ownerField }),
    unique: uniqueSets(record).length > 0 ? uniqueSets(record) : undefined,
    ...(table === undefined && indexing),
    hooks: hooks && fileAt([...record.path, "hooks"]),
  });
}
