import { fold } from "../text/fold.js";
import type { Dialect } from "./store.js";
import { anyTables, type Database } from "./tables.js";

/** Folded text has no capital letter, so no query can match across two fields that this one separates. */
const SEPARATOR = "X";

export const textTable = (record: string): string => `tw_text_${record}`;

export async function createSearchIndex(db: Database, dialect: Dialect, record: string): Promise<void> {
  await dialect
    .withSequence(db.schema.createTable(textTable(record)).ifNotExists())
    .addColumn("id", dialect.types.key, (column) => column.notNull().unique())
    .addColumn("text", dialect.types.text, (column) => column.notNull())
    .execute();
  await dialect.textIndex?.create(db, textTable(record));
}

export async function dropSearchIndex(db: Database, dialect: Dialect, record: string): Promise<void> {
  await dialect.textIndex?.drop(db, textTable(record));
  await db.schema.dropTable(textTable(record)).ifExists().execute();
}

export async function indexRow(db: Database, record: string, id: unknown, texts: readonly string[]): Promise<void> {
  await anyTables(db).deleteFrom(textTable(record)).where("id", "=", String(id)).execute();
  if (texts.length === 0) return;
  const text = texts.map(fold).join(SEPARATOR);
  await anyTables(db)
    .insertInto(textTable(record))
    .values({ id: String(id), text })
    .execute();
}
