import { digestOf } from "../../base/secret-token.js";
import { ToolError } from "../../base/tool-error.js";
import type { RecordDefinition } from "../../definition/record.js";
import { cleanMarkup } from "../../guards/clean-markup.js";
import { comparable } from "../../schema/comparison.js";
import type { Scalar } from "../../schema/schema.js";
import { fieldsOf, own, type Values } from "../../schema/schema.js";
import { findMistakes } from "../../schema/validator.js";
import { DELETED_AT, decodeFields, OWNER, tableOf } from "../layout.js";
import { longFields } from "../light-rows.js";
import type { Dialect } from "../store.js";
import { anyTables, type Database } from "../tables.js";
import { carryOver } from "./carry-over.js";
import { changedColumns, columnChanges, columnsOf } from "./columns.js";
import type { Plan } from "./plan.js";
import { rowsOf } from "./rows-of.js";
import { type StoredRecord, shapeOf } from "./shape.js";
import { unmaskedPaths } from "./unmasked.js";

export interface Findings {
  /** The records and fields whose data has no place in the new spec. */
  readonly lost: Set<string>;
  /** The fields with a stored secret that the new spec would show. */
  readonly unmasked: Set<string>;
  /** The records of which a row must be written anew. */
  readonly rewritten: Set<string>;
}

/** Tries a plan on every row and changes nothing, since MySQL cannot take back a change to a table. */
export async function checkRows(db: Database, dialect: Dialect, { changed, removed }: Plan): Promise<Findings> {
  const found: Findings = { lost: new Set(), unmasked: new Set(), rewritten: new Set() };
  for (const old of removed) {
    if (await anyTables(db).selectFrom(tableOf(old)).select("id").limit(1).executeTakeFirst()) found.lost.add(old.name);
  }
  for (const { source, record } of changed) {
    const changes = columnChanges(dialect, source, record);
    const columns = [OWNER, DELETED_AT, ...columnsOf(source).keys()];
    const assertUnique = uniqueAmongRows(record);
    const reading = { table: tableOf(source), keys: ["id"], columns, long: longFields(source.fields) };
    const move = (values: Values): Values => carryOver(source.fields, record.fields, values, record.name, () => {});
    for await (const row of rowsOf(db, dialect, reading)) {
      const was = { fields: source.fields, values: decodeFields(source, row) };
      const values = migratedValues(source, record, row, was.values, (path) => found.lost.add(path));
      assertUnique(row, values);
      for (const path of unmaskedPaths(was, { fields: record.fields, values }, record.name, move))
        found.unmasked.add(path);
      if (Object.keys(changedColumns(changes, row, record, values)).length > 0) found.rewritten.add(record.name);
    }
  }
  return found;
}

/** Gives a function that is shown each row in turn, and throws at the second with the same unique values. */
function uniqueAmongRows({
  name,
  fields,
  owned,
  unique = [],
}: RecordDefinition): (row: Values, values: Values) => void {
  const seen = new Map<string, unknown>();
  return (row, values) => {
    for (const names of row[DELETED_AT] === null ? unique : []) {
      if (names.some((field) => own(values, field) === undefined)) continue;
      const held = names.map((field) => comparable(own(fields.properties, field) ?? {}, values[field] as Scalar));
      const key = digestOf(JSON.stringify([owned && row[OWNER], names, held]));
      if (seen.has(key)) {
        throw new ToolError(
          "conflict",
          `The stored ${name} ${seen.get(key)} and ${row.id} have the same ${names.join(" and ")}, which this spec makes unique. ` +
            "The store is as it was. First change or delete one of them under the earlier spec.",
        );
      }
      seen.set(key, row.id);
    }
  };
}

/** A row's values under the new spec. It throws for a row that does not fit. */
export function migratedValues(
  source: StoredRecord,
  record: RecordDefinition,
  { id, [OWNER]: owner }: Values,
  stored: Values,
  lose: (path: string) => void = () => {},
): Values {
  const refusal = (fault: string, advice: string): ToolError =>
    new ToolError("conflict", `The stored ${record.name} ${id} ${fault}. The store is as it was. ${advice}`);
  const shape = shapeOf(record.fields);
  const values = carryOver(source.fields, record.fields, stored, record.name, lose);
  for (const [name, { from }] of fieldsOf(record.fields)) if (from && "account" in from) values[name] ??= owner;
  const mistakes = findMistakes(shape, values, "in");
  if (mistakes.length > 0) {
    throw refusal(
      `does not fit the new spec: ${mistakes.join("; ")}`,
      "Make a new field optional or give it a default. To change a field's type or narrow its enum, " +
        "first update the rows under the earlier spec, or add the field under a new name.",
    );
  }
  return cleanMarkup(shape, values, (faults) =>
    refusal(`has HTML that cannot be cleaned: ${faults.join("; ")}`, "First update that row under the earlier spec."),
  );
}
