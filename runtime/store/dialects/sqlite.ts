import Sqlite from "better-sqlite3";
import { sql } from "kysely";
import { inQuerySpan } from "../../telemetry/spans.js";
import { CompiledQueries } from "../compiled-queries.js";
import { SharedReads } from "../shared-reads.js";
import type { Dialect, Store } from "../store.js";
import { attachments, updateTriggers } from "./sqlite-attachments.js";
import { connect, reading } from "./sqlite-connection.js";
import type { StoreFiles } from "./sqlite-files.js";
import { trigrams } from "./sqlite-text-index.js";

const CAUSES: Record<string, string> = {
  FULL: "The disk is full. Free some space and try again.",
  IOERR: "The store could not be read or written. Check that the disk has space and works.",
  BUSY: "Another program is holding the store. Try again.",
  READONLY: "The store's files are read-only. Check who owns the data folder.",
  CANTOPEN: "The store's files cannot be opened. Check who owns the data folder.",
  CORRUPT: "The store is damaged, and is left as it was. Restore a backup.",
  NOTADB: "The store is damaged, or is not a Toolwright store. It is left as it was. Restore a backup.",
};

const text = sql`text`;

export const sqlite: Dialect = {
  name: "sqlite",
  types: { shortKey: text, key: text, text, integer: sql`integer`, number: sql`real` },
  withSequence: (table) => table.addColumn("seq", "integer", (column) => column.primaryKey()),
  hasTable: async (db, table) =>
    (await sql`select 1 from sqlite_schema where name = ${table}`.execute(db)).rows.length > 0,
  async columnsOf(db, table) {
    const columns = sql<{ name: string }>`select name from pragma_table_xinfo(${table})`;
    return (await columns.execute(db)).rows.map(({ name }) => name);
  },
  attachments,
  updateTriggers,
  bytesOf: (column) => sql`octet_length(${column})`,
  asKey: (value) => sql`cast(${value} as text)`,
  holds: (text, needle) => sql`instr(${text}, ${needle}) > 0`,
  isInProcess: true,
  textIndex: trigrams,
  // The left side of a cross join is always the outer loop.
  among: (table, key, keys) => sql`(
    select kept.* from json_each(${JSON.stringify(keys)}) found cross join ${table} kept on kept.${sql.id(key)} = found.value
  )`,
  explain: (error) => (error instanceof Sqlite.SqliteError ? CAUSES[error.code.split("_")[1] ?? ""] : undefined),
};

export function sqliteStore(files: StoreFiles): Store {
  const reader = connect(() => files.file("reader"));
  return {
    writer: connect(() => files.file("writer")),
    reader,
    activity: connect(() => files.file("activity")),
    dialect: sqlite,
    queries: new CompiledQueries({
      db: reader,
      read: (text, values) => inQuerySpan("sqlite", text, () => reading(files.file("reader"), text)(values)),
    }),
    shared: new SharedReads(),
    close: async () => files.close(),
  };
}
