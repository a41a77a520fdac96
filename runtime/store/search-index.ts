import { searchForm } from "../text/search-form.js";
import type { Insert } from "./insert-rows.js";
import type { Dialect } from "./store.js";
import { anyTables, type Database } from "./tables.js";

/** Folded text has no capital letter, so no word can match across two fields that this one separates. */
const SEPARATOR = "X";

/** With more matches than this, reading the rows in order meets a pageful sooner than sorting all of them would. */
export const MOST_CANDIDATES = 1000;

export const textTable = (record: string): string => `tw_text_${record}`;

export async function createSearchIndex(db: Database, dialect: Dialect, record: string): Promise<void> {
  await dialect
    .withSequence(db.schema.createTable(textTable(record)).ifNotExists())
    .addColumn("id", dialect.types.key, (column) => column.notNull().unique())
    .addColumn("text", dialect.types.text, (column) => column.notNull())
    .execute();
  await dialect.textIndex?.create?.(db, textTable(record));
}

export async function dropSearchIndex(db: Database, dialect: Dialect, record: string): Promise<void> {
  await dialect.textIndex?.drop?.(db, textTable(record));
  await db.schema.dropTable(textTable(record)).ifExists().execute();
}

const indexText = (texts: readonly string[]): string | undefined =>
  texts.length > 0 ? texts.map(searchForm).join(SEPARATOR) : undefined;

/** For a row that has no entry yet. */
export function indexInserts(record: string, id: unknown, texts: readonly string[]): Insert[] {
  const text = indexText(texts);
  return text === undefined ? [] : [{ table: textTable(record), row: { id: String(id), text } }];
}

export function indexRow(db: Database, record: string, id: unknown, texts: readonly string[]): Promise<void> {
  return putIndexText(db, record, String(id), indexText(texts));
}

/** SQLite's triggers keep the trigrams in step with an insert and a delete, and not with an update. */
export async function putIndexText(db: Database, record: string, id: string, text?: string): Promise<void> {
  await anyTables(db).deleteFrom(textTable(record)).where("id", "=", id).execute();
  if (text !== undefined) await anyTables(db).insertInto(textTable(record)).values({ id, text }).execute();
}
