import type { Expression } from "kysely";
import type { RecordDefinition } from "../../definition/record.js";
import { hasSearchableText, searchTexts } from "../../guards/search-texts.js";
import { fieldsOf, pick, type Schema, type Values } from "../../schema/schema.js";
import { findMistakes } from "../../schema/validator.js";
import { ToolError } from "../../tool-error.js";
import {
  DELETED_AT,
  decodeFields,
  encodeFields,
  hasSortColumn,
  isInstant,
  OWNER,
  sortColumn,
  tableOf,
} from "../layout.js";
import { createSearchIndex, dropSearchIndex, indexRow } from "../search-index.js";
import type { Dialect } from "../store.js";
import { anyTables, type Database } from "../tables.js";
import { carryOver, formerNames } from "./carry-over.js";
import { type StoredRecord, shapeOf, storedRecord } from "./shape.js";

const SYSTEM_COLUMNS = ["id", "createdAt", "updatedAt", OWNER, DELETED_AT];
const ROWS_AT_ONCE = 200;

export interface Change {
  readonly db: Database;
  readonly dialect: Dialect;
  /** Told the name of each record or field whose stored data has no place in the new spec. */
  readonly lose: (name: string) => void;
}

/**
 * Brings the records' tables from `stored` to `records`. Every kind of change takes the same way: the old table is
 * set aside, and its rows are checked and copied into a new one.
 */
export async function migrateRecordTables(
  change: Change,
  stored: readonly StoredRecord[],
  records: readonly RecordDefinition[],
): Promise<void> {
  const { db, dialect } = change;
  const former = formerNames(
    stored.map(({ name }) => name),
    records.map(({ name, renamedFrom }) => [name, renamedFrom]),
  );
  const sourceOf = (record: RecordDefinition) => stored.find(({ name }) => name === former.get(record.name));
  const changed = records.filter((record) => JSON.stringify(sourceOf(record)) !== JSON.stringify(storedRecord(record)));
  const untouched = records.filter((record) => !changed.includes(record)).map(sourceOf);
  const retired = stored.filter((old) => !untouched.includes(old));

  for (const old of retired) {
    await dropSearchIndex(db, dialect, old.name);
    await db.schema.alterTable(tableOf(old)).renameTo(asideOf(old)).execute();
  }
  for (const record of changed) {
    await createTable(change, record);
    const old = sourceOf(record);
    if (old) await copyRows(change, old, record);
  }
  for (const old of retired) {
    const isGone = !changed.some((record) => sourceOf(record) === old);
    if (isGone && (await anyTables(db).selectFrom(asideOf(old)).select("id").limit(1).executeTakeFirst()))
      change.lose(old.name);
    await db.schema.dropTable(asideOf(old)).execute();
  }
  for (const record of changed) await createIndexes(db, record);
}

const asideOf = (old: StoredRecord): string => `tw_old_${old.name}`;

async function createTable({ db, dialect }: Change, record: RecordDefinition): Promise<void> {
  const { key } = dialect.types;
  let table = db.schema
    .createTable(tableOf(record))
    .addColumn("id", key, (column) => column.notNull().primaryKey())
    .addColumn("createdAt", key, (column) => column.notNull())
    .addColumn("updatedAt", key, (column) => column.notNull())
    // Every record has these two, so that turning `owned` or `softDelete` on or off loses nothing.
    .addColumn(OWNER, key, (column) => column.notNull())
    .addColumn(DELETED_AT, key);
  for (const [name, field] of fieldsOf(record.fields)) {
    table = table.addColumn(name, columnType(dialect, field));
    if (hasSortColumn(record, name)) table = table.addColumn(sortColumn(record, name), key);
  }
  await table.execute();
  if (hasSearchableText(record.fields)) await createSearchIndex(db, dialect, record.name);
}

function columnType({ types }: Dialect, { type, ...field }: Schema): Expression<unknown> {
  if (type === "integer" || type === "boolean") return types.integer;
  if (type === "number") return types.number;
  return type === "string" && (field.enum || field.references) ? types.key : types.text;
}

async function createIndexes(db: Database, record: RecordDefinition): Promise<void> {
  for (const [number, index] of (record.indexes ?? []).entries()) {
    const columns = index.map((name, at) =>
      at === index.length - 1 || isInstant(record, name) ? sortColumn(record, name) : name,
    );
    await db.schema
      .createIndex(`${tableOf(record)}__${number}`)
      .on(tableOf(record))
      .columns([...new Set([...(record.owned ? [OWNER] : []), DELETED_AT, ...columns, "id"])])
      .execute();
  }
}

async function copyRows({ db, lose }: Change, old: StoredRecord, record: RecordDefinition): Promise<void> {
  for (let after = "", done = false; !done; ) {
    const rows: Values[] = await anyTables(db)
      .selectFrom(asideOf(old))
      .selectAll()
      .where("id", ">", after)
      .orderBy("id")
      .limit(ROWS_AT_ONCE)
      .execute();
    for (const row of rows) {
      const values = carryOver(old.fields, record.fields, decodeFields(old, row), record.name, lose);
      const mistakes = findMistakes(shapeOf(record.fields), values, "in");
      if (mistakes.length > 0) throw misfit(record, row, mistakes);
      const columns = { ...pick(row, SYSTEM_COLUMNS), ...encodeFields(record, values) };
      await anyTables(db).insertInto(tableOf(record)).values(columns).execute();
      if (hasSearchableText(record.fields)) await indexRow(db, record.name, row.id, searchTexts(record.fields, values));
      after = String(row.id);
    }
    done = rows.length < ROWS_AT_ONCE;
  }
}

function misfit(record: RecordDefinition, row: Values, mistakes: readonly string[]): ToolError {
  return new ToolError(
    "conflict",
    `The stored ${record.name} ${row.id} does not fit the new spec: ${mistakes.join("; ")}. The store is as it was. ` +
      "Make a new field optional or give it a default. To change a field's type or narrow its enum, " +
      "first update the rows under the earlier spec, or add the field under a new name.",
  );
}
