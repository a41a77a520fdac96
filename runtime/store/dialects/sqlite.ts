import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { sql } from "kysely";
import type { Dialect, Store } from "../store.js";
import { connect, openFile } from "./sqlite-connection.js";
import { createTextIndex, dropTextIndex, holds } from "./sqlite-text-index.js";

const CAUSES: Record<string, string> = {
  FULL: "The disk is full. Free some space and try again.",
  IOERR: "The store could not be read or written. Check that the disk has space and works.",
  BUSY: "Another program is holding the store. Try again.",
  READONLY: "The store's files are read-only. Check who owns the data folder.",
  CANTOPEN: "The store's files cannot be opened. Check who owns the data folder.",
  CORRUPT: "The store is damaged. Restore a backup.",
  NOTADB: "The store is damaged, or is not a Toolwright store. Restore a backup.",
};

export const sqlite: Dialect = {
  types: { key: sql`text`, text: sql`text`, integer: sql`integer`, number: sql`real` },
  withSequence: (table) => table.addColumn("seq", "integer", (column) => column.primaryKey()),
  createTextIndex,
  dropTextIndex,
  holds,
  explain: (error) => (error instanceof Sqlite.SqliteError ? CAUSES[error.code.split("_")[1] ?? ""] : undefined),
};

/** SQLite has one writer for each file, so the audit entries of reads and refusals get a file of their own. */
export function openSqlite(data: string): Store {
  mkdirSync(data, { recursive: true, mode: 0o700 });
  const writer = openFile(join(data, "store.db"), ["journal_mode = wal", "synchronous = full"]);
  const reader = openFile(join(data, "store.db"), ["query_only = on"]);
  const activity = openFile(join(data, "activity.db"), ["journal_mode = wal", "synchronous = normal"]);
  return {
    writer: connect(writer),
    reader: connect(reader),
    activity: connect(activity),
    dialect: sqlite,
    close: async () => {
      for (const file of [reader, activity, writer]) file.close();
    },
  };
}
