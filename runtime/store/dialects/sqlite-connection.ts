import { closeSync, openSync, rmSync } from "node:fs";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import type { SqliteStatement } from "kysely";
import { CompiledQuery, type DatabaseConnection, type Driver, Kysely, SqliteDialect, SqliteDriver } from "kysely";
import type { Values } from "../../schema/schema.js";
import { inQuerySpan, isTracing } from "../../telemetry/spans.js";
import type { Database } from "../tables.js";
import { fenced } from "./fenced-driver.js";

const CACHED_STATEMENTS = 500;
const BUSY_MS = 10_000;
/** Another worker mostly keeps a file for less than the shortest sleep. */
const QUICK_TRIES = 8;

export function openFile(path: string, pragmas: readonly string[]): Sqlite.Database {
  // SQLite gives its side files the mode of this one. Closing a file drops the process's locks on it, so it is only
  // ever opened here when it does not exist yet.
  try {
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  const file = new Sqlite(path, { timeout: BUSY_MS });
  try {
    for (const pragma of pragmas) file.pragma(pragma);
  } catch (error) {
    file.close();
    throw error;
  }
  return file;
}

/** SQLite would apply a log that it found here to whatever file takes this one's place. */
export function removeSideFiles(path: string): void {
  for (const suffix of ["-wal", "-shm", "-journal"]) rmSync(path + suffix, { force: true });
}

export function removeFile(path: string): void {
  removeSideFiles(path);
  rmSync(path, { force: true });
}

/** Keeps what `make` makes of each file's statements. */
function kept<Made>(make: (statement: Sqlite.Statement) => Made): (file: Sqlite.Database, text: string) => Made {
  const byFile = new WeakMap<Sqlite.Database, Map<string, Made>>();
  return (file, text) => {
    const known = byFile.get(file)?.get(text);
    if (known) return known;
    const statements = byFile.get(file) ?? new Map<string, Made>();
    if (statements.size >= CACHED_STATEMENTS) statements.clear();
    const made = make(file.prepare(text));
    byFile.set(file, statements.set(text, made));
    return made;
  };
}

export const prepared: (file: Sqlite.Database, text: string) => Sqlite.Statement = kept((statement) => statement);

/** The driver gives lists of values much sooner than objects. */
export const reading: (file: Sqlite.Database, text: string) => (values: readonly unknown[]) => Values[] = kept(
  (statement) => {
    let names: string[] = [];
    statement.raw();
    return (values) =>
      (statement.all(values) as unknown[][]).map((listed) => {
        // A `select *` gains the columns that a migration adds.
        if (listed.length !== names.length) names = statement.columns().map(({ name }) => name);
        const row: Values = {};
        for (let at = 0; at < names.length; at++) row[names[at] as string] = listed[at];
        return row;
      });
  },
);

/** `current` is asked for each statement, so the file can be closed and opened again under the same connection. */
export function connect(current: () => Sqlite.Database): Database {
  const prepare = (text: string): SqliteStatement => {
    const statement = prepared(current(), text);
    if (!isTracing()) return statement;
    return {
      reader: statement.reader,
      all: (values) => inQuerySpan("sqlite", text, () => statement.all(values)),
      run: (values) => inQuerySpan("sqlite", text, () => statement.run(values)),
      iterate: (values) => statement.iterate(values),
    };
  };
  const config = { database: { prepare, close: () => {} } };

  class ImmediateDriver extends SqliteDriver {
    override async acquireConnection(): Promise<DatabaseConnection> {
      const connection = await super.acquireConnection();
      return {
        executeQuery: (query) => whenFree(current, () => connection.executeQuery(query)),
        streamQuery: (query, size) => connection.streamQuery(query, size),
      };
    }
    // A deferred transaction that reads and then writes fails if another process wrote in between.
    override async beginTransaction(connection: DatabaseConnection): Promise<void> {
      await connection.executeQuery(CompiledQuery.raw("begin immediate"));
    }
    // After a full disk SQLite has already rolled back, and Kysely would keep the connection if this threw.
    override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
      if (current().inTransaction) await super.rollbackTransaction(connection);
    }
  }
  class ImmediateDialect extends SqliteDialect {
    override createDriver(): Driver {
      return fenced(new ImmediateDriver(config));
    }
  }
  return new Kysely({ dialect: new ImmediateDialect(config) });
}

/** SQLite's own wait for another process would stop this one, so files that workers share are set not to wait. */
async function whenFree<T>(current: () => Sqlite.Database, run: () => Promise<T>): Promise<T> {
  for (let tries = 0, ends = performance.now() + BUSY_MS; ; tries++) {
    try {
      return await run();
    } catch (error) {
      const isBusy = error instanceof Sqlite.SqliteError && error.code.startsWith("SQLITE_BUSY");
      if (!isBusy || current().inTransaction || performance.now() >= ends) throw error;
      await (tries < QUICK_TRIES ? setImmediate() : sleep(1));
    }
  }
}
