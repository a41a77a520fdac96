import type { Expression, SqlBool } from "kysely";
import { fold } from "../text/fold.js";
import type { Dialect } from "./store.js";
import { anyTables, type Database } from "./tables.js";

/** Folded text has no capital letter, so no query can match across two fields that this one separates. */
const SEPARATOR = "X";

const tableOf = (record: string): string => `tw_text_${record}`;

export async function createSearchIndex(db: Database, dialect: Dialect, record: string): Promise<void> {
  await dialect
    .withSequence(db.schema.createTable(tableOf(record)).ifNotExists())
    .addColumn("id", dialect.types.key, (column) => column.notNull().unique())
    .addColumn("text", dialect.types.text, (column) => column.notNull())
    .execute();
  await dialect.createTextIndex(db, tableOf(record));
}

export async function dropSearchIndex(db: Database, dialect: Dialect, record: string): Promise<void> {
  await dialect.dropTextIndex(db, tableOf(record));
  await db.schema.dropTable(tableOf(record)).ifExists().execute();
}

export async function indexRow(db: Database, record: string, id: unknown, texts: readonly string[]): Promise<void> {
  await anyTables(db).deleteFrom(tableOf(record)).where("id", "=", String(id)).execute();
  if (texts.length === 0) return;
  const text = texts.map(fold).join(SEPARATOR);
  await anyTables(db)
    .insertInto(tableOf(record))
    .values({ id: String(id), text })
    .execute();
}

export function matchesQuery(
  db: Database,
  dialect: Dialect,
  record: string,
  key: Expression<unknown>,
  query: string,
): Promise<Expression<SqlBool>> {
  return dialect.holds(db, tableOf(record), key, fold(query));
}
