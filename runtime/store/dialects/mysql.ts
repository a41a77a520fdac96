import { sql } from "kysely";
import type { Dialect } from "../store.js";
import { attachments, updateTriggers } from "./mysql-attachments.js";
import { DatabaseDown } from "./remote-driver.js";

/** Orders by code point and tells every two texts apart, also by a trailing space. MySQL has it since 8.0.17. */
const exact = (type: string) => sql.raw(`${type} character set utf8mb4 collate utf8mb4_0900_bin`);

const CAUSES: Record<string, string> = {
  ER_DISK_FULL: "The database's disk is full. Free some space and try again.",
  ER_RECORD_FILE_FULL: "The database's disk is full. Free some space and try again.",
  ER_TABLEACCESS_DENIED_ERROR: "The database's user lacks a privilege. It must be able to create tables.",
  ER_OPTION_PREVENTS_STATEMENT: "The database is read-only. Point --database at its primary.",
  ER_UNKNOWN_COLLATION: "The database is not MySQL 8.0.17 or later.",
};

export const mysql: Dialect = {
  name: "mysql",
  types: {
    shortKey: exact("varchar(64)"),
    key: exact("varchar(255)"),
    text: exact("longtext"),
    integer: sql`bigint`,
    number: sql`double`,
  },
  withSequence: (table) => table.addColumn("seq", "bigint", (column) => column.autoIncrement().primaryKey()),
  async hasTable(db, table) {
    const found = sql`select 1 from information_schema.tables where table_schema = database() and table_name = ${table}`;
    return (await found.execute(db)).rows.length > 0;
  },
  reservedColumns: /^(db_row_id|db_trx_id|db_roll_ptr|fts_doc_id)$/i,
  async columnsOf(db, table) {
    const columns = sql<{ name: string }>`select column_name as name from information_schema.columns
      where table_schema = database() and table_name = ${table}`;
    return (await columns.execute(db)).rows.map(({ name }) => name);
  },
  attachments,
  updateTriggers,
  bytesOf: (column) => sql`octet_length(${column})`,
  indexLongText: (index, column) => index.expression(sql`${sql.id(column)}(255)`),
  asKey: (value) => sql`convert(${value} using utf8mb4) collate utf8mb4_0900_bin`,
  holds: (text, needle) => sql`instr(${text}, ${needle}) > 0`,
  explain: (error) =>
    error instanceof DatabaseDown ? error.message : CAUSES[(error as { code?: string })?.code ?? ""],
};
