import { digestOf } from "../../access/secret-token.js";
import type { RecordDefinition } from "../../definition/record.js";
import { hasSearchableText, searchTexts } from "../../guards/search-texts.js";
import { fieldsOf, own, pick, type Schema } from "../../schema/schema.js";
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
import { carryOver } from "./carry-over.js";
import { rowsOf } from "./check-rows.js";
import type { Plan } from "./plan.js";
import { type StoredRecord, storedRecord } from "./shape.js";

const SYSTEM_COLUMNS = ["id", "createdAt", "updatedAt", OWNER, DELETED_AT];
const SHORT_KEY_LENGTH = 64;
/** With the account, the order and the id, this many fill the 3,072 bytes that MySQL gives an index. */
const MOST_MATCHED = 2;

const asideOf = (old: StoredRecord): string => `tw_old_${old.name}`;

/** Sets the old tables aside, and fills the new ones from them. After an interruption, it can be run again. */
export async function makeTables(db: Database, dialect: Dialect, { made, retired }: Plan): Promise<void> {
  for (const old of retired) {
    await dropSearchIndex(db, dialect, old.name);
    const isAside = await dialect.hasTable(db, asideOf(old));
    if (!isAside) await db.schema.alterTable(tableOf(old)).renameTo(asideOf(old)).execute();
  }
  for (const { record, source } of made) {
    await createTable(db, dialect, record);
    if (source) await copyRows(db, source, record);
    await createIndexes(db, dialect, record);
  }
}

/** Removes what an interrupted `makeTables` had begun. A table whose old rows are not yet aside still holds them. */
export async function dropUnfinished(db: Database, dialect: Dialect, { made, retired }: Plan): Promise<void> {
  for (const { record } of made) {
    const namesake = retired.find(({ name }) => name === record.name);
    if (namesake && !(await dialect.hasTable(db, asideOf(namesake)))) continue;
    await dropSearchIndex(db, dialect, record.name);
    await db.schema.dropTable(tableOf(record)).ifExists().execute();
  }
}

export async function dropAside(db: Database, retired: readonly StoredRecord[]): Promise<void> {
  for (const old of retired) await db.schema.dropTable(asideOf(old)).ifExists().execute();
}

async function createTable(db: Database, dialect: Dialect, record: RecordDefinition): Promise<void> {
  const { key, shortKey } = dialect.types;
  let table = db.schema
    .createTable(tableOf(record))
    .addColumn("id", shortKey, (column) => column.notNull().primaryKey())
    .addColumn("createdAt", shortKey, (column) => column.notNull())
    .addColumn("updatedAt", shortKey, (column) => column.notNull())
    // Every record has these two, so that turning `owned` or `softDelete` on or off loses nothing.
    .addColumn(OWNER, key, (column) => column.notNull())
    .addColumn(DELETED_AT, shortKey);
  for (const [name, field] of fieldsOf(record.fields)) {
    table = table.addColumn(name, dialect.types[columnType(field)]);
    if (hasSortColumn(record, name))
      table = table.addColumn(sortColumn(record, name), isInstant(record, name) ? shortKey : key);
  }
  await table.execute();
  if (hasSearchableText(record.fields)) await createSearchIndex(db, dialect, record.name);
}

function columnType({ type, enum: choices }: Schema): keyof Dialect["types"] {
  if (type === "integer" || type === "boolean") return "integer";
  if (type === "number") return "number";
  return type === "string" && choices?.every((choice) => String(choice).length <= SHORT_KEY_LENGTH)
    ? "shortKey"
    : "text";
}

async function createIndexes(db: Database, dialect: Dialect, record: RecordDefinition): Promise<void> {
  // The old table still has its indexes, and on two databases a name is taken for all tables.
  const version = digestOf(JSON.stringify(storedRecord(record))).slice(0, 8);
  const isLong = (name: string): boolean => {
    const field = own(record.fields.properties, name);
    return field !== undefined && columnType(field) === "text";
  };
  for (const [number, fields] of (record.indexes ?? []).entries()) {
    const index = db.schema.createIndex(`${tableOf(record)}__${number}_${version}`).on(tableOf(record));
    const columns = fields.map((name, at) =>
      at === fields.length - 1 || isInstant(record, name) ? sortColumn(record, name) : name,
    );
    const long = columns.find(isLong);
    const all = [
      record.owned ? OWNER : [],
      DELETED_AT,
      columns.slice(0, -1).slice(0, MOST_MATCHED),
      columns.slice(-1),
      "id",
    ];
    await (long && dialect.indexLongText
      ? dialect.indexLongText(index, long)
      : index.columns([...new Set(all.flat())])
    ).execute();
  }
}

async function copyRows(db: Database, old: StoredRecord, record: RecordDefinition): Promise<void> {
  for await (const row of rowsOf(db, asideOf(old))) {
    const values = carryOver(old.fields, record.fields, decodeFields(old, row), record.name, () => {});
    const columns = { ...pick(row, SYSTEM_COLUMNS), ...encodeFields(record, values) };
    await anyTables(db).insertInto(tableOf(record)).values(columns).execute();
    if (hasSearchableText(record.fields)) await indexRow(db, record.name, row.id, searchTexts(record.fields, values));
  }
}
