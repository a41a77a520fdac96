import { sql } from "kysely";
import pg from "pg";
import type { Dialect } from "../store.js";
import { attachments, updateTriggers } from "./postgres-attachments.js";
import { trigrams } from "./postgres-text-index.js";
import { DatabaseDown } from "./remote-driver.js";

/** The "C" collation orders by code point, as SQLite does, whatever the database's locale. */
const text = sql`text collate "C"`;

export const postgres: Dialect = {
  name: "postgres",
  types: { shortKey: text, key: text, text, integer: sql`bigint`, number: sql`double precision` },
  withSequence: (table) => table.addColumn("seq", "bigserial", (column) => column.primaryKey()),
  hasTable: async (db, table) =>
    (await sql`select 1 where to_regclass(quote_ident(${table})) is not null`.execute(db)).rows.length > 0,
  reservedColumns: /^(tableoid|[xc](min|max)|ctid)$/,
  async columnsOf(db, table) {
    const columns = sql<{ name: string }>`select attname as name from pg_attribute
      where attrelid = to_regclass(quote_ident(${table})) and attnum > 0 and not attisdropped`;
    return (await columns.execute(db)).rows.map(({ name }) => name);
  },
  attachments,
  updateTriggers,
  bytesOf: (column) => sql`octet_length(cast(${column} as text))`,
  // A B-tree refuses a row whose entry is past 2,704 bytes.
  indexLongText: (index, column) => index.using("hash").column(column),
  ordersByNull: true,
  asKey: (value) => sql`cast(${value} as text) collate "C"`,
  holds: (text, needle) => sql`strpos(${text}, ${needle}) > 0`,
  textIndex: trigrams,
  explain(error) {
    if (error instanceof DatabaseDown) return error.message;
    const code = error instanceof pg.DatabaseError ? error.code : undefined;
    if (code === "53100") return "The database's disk is full. Free some space and try again.";
    if (code === "42501") return "The database's user lacks a privilege. It must be able to create tables.";
    if (code === "25006") return "The database is read-only. Point --database at its primary.";
    return code === "22P05" ? "The database cannot hold this text. Create it with the encoding UTF8." : undefined;
  },
};
