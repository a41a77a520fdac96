import { mkdirSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { syncToDisk } from "../../replace-file.js";
import { ToolError } from "../../tool-error.js";
import { ACTIVITY_TABLES } from "../tables.js";
import { openFile, removeFile, removeSideFiles } from "./sqlite-connection.js";
import { readHeader } from "./sqlite-header.js";

/** Checking takes about a second for this much. In a larger store, damage is reported by the query that meets it. */
const CHECKED_BYTES = 64 * 1024 * 1024;

/** 32 bytes of key and then 16 of salt, which the cipher writes at the start of the file. */
export type Key = Buffer;

type Role = "writer" | "reader" | "activity";

export const storeFile = (data: string): string => join(data, "store.db");

const draftOf = (path: string): string => `${path}.toolwright-draft`;

const keyText = (key: Key): string => `'raw:${key.toString("hex")}'`;

/** Sorting must not spill an encrypted store's rows into a plain temporary file. */
const keyed = (key: Key | undefined): string[] => (key ? [`key = ${keyText(key)}`, "temp_store = memory"] : []);

/**
 * The embedded store's files. SQLite has one writer for each, so the audit entries of reads and refusals get a file of
 * their own. A copy has both folded into one, which a single rename puts in place, and the next opening unfolds.
 */
export class StoreFiles {
  readonly #store: string;
  readonly #activity: string;
  readonly #draft: string;
  readonly #whyClosed: () => Error;
  #open: Record<Role, Sqlite.Database> | undefined;
  #key: Key | undefined;

  constructor(data: string, whyClosed: () => Error) {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    this.#store = storeFile(data);
    this.#activity = join(data, "activity.db");
    this.#draft = join(data, "draft.db");
    this.#whyClosed = whyClosed;
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  get key(): Key | undefined {
    return this.#key;
  }

  file(role: Role): Sqlite.Database {
    if (this.#open) return this.#open[role];
    throw this.#whyClosed();
  }

  /** Removes what a process left that was killed while it changed the key. Only the folder's holder may call it. */
  sweep(): void {
    for (const draft of [this.#draft, draftOf(this.#draft)]) removeFile(draft);
    const isStale = readHeader(this.#store).kind === "encrypted" && readHeader(this.#activity).kind === "plain";
    if (isStale) removeFile(this.#activity);
  }

  /** Writes nothing to a file that the key does not fit or that is damaged. */
  open(key?: Key): void {
    const opened: Sqlite.Database[] = [];
    const open = (path: string, ...pragmas: string[]): Sqlite.Database => {
      const file = openFile(path, [...keyed(key), ...pragmas]);
      opened.push(file);
      return file;
    };
    try {
      const writer = open(this.#store, "synchronous = full");
      if (statSync(this.#store).size <= CHECKED_BYTES) assertWhole(writer);
      writer.pragma("journal_mode = wal");
      const folded = activityTablesIn(writer, "main");
      if (folded.length > 0) removeFile(this.#activity);
      const activity = open(this.#activity, "journal_mode = wal", "synchronous = full");
      if (folded.length > 0) {
        copyActivityTables(this.#store, activity);
        writer.exec(`begin; ${folded.map(({ name }) => `drop table ${name};`).join(" ")} commit`);
      }
      activity.pragma("synchronous = normal");
      this.#open = { writer, activity, reader: open(this.#store, "query_only = on") };
      this.#key = key;
    } catch (error) {
      for (const file of opened) file.close();
      throw error;
    }
  }

  close(): void {
    const { reader, activity, writer } = this.#open ?? {};
    for (const file of [reader, activity, writer]) file?.close();
    this.#open = undefined;
    this.#key = undefined;
  }

  /** Writes all that has been committed into one file, which appears whole or not at all. */
  copyTo(path: string, key: Key | undefined = this.#key): void {
    const draft = draftOf(path);
    removeFile(draft);
    try {
      openFile(draft, []).close();
      const source = openFile(this.#store, keyed(this.#key));
      using(source, () => source.prepare("vacuum into ?").run(draft));
      const copy = openFile(draft, keyed(this.#key));
      using(copy, () => {
        copyActivityTables(this.#activity, copy);
        if (key && key !== this.#key) copy.pragma(`rekey = ${keyText(key)}`);
      });
      syncToDisk(draft);
      removeSideFiles(path);
      renameSync(draft, path);
      syncToDisk(dirname(path));
    } finally {
      removeFile(draft);
    }
  }

  /** Puts a copy under `key` in the store's place. The caller holds the writer, and is told once the old key is void. */
  rekey(key: Key, replaced: () => void): void {
    const old = this.#key;
    this.copyTo(this.#draft, key);
    try {
      const [{ busy }] = this.file("writer").pragma("wal_checkpoint(truncate)") as [{ busy: number }];
      if (busy) throw new ToolError("conflict", "Another program has the store open. Close it, and try again.");
      this.close();
      removeSideFiles(this.#store);
      renameSync(this.#draft, this.#store);
    } catch (error) {
      removeFile(this.#draft);
      if (!this.isOpen) this.open(old);
      throw error;
    }
    replaced();
    syncToDisk(dirname(this.#store));
    this.open(key);
  }
}

/** Whether a file that this process has not open is one that `copyTo` wrote, as far as can be told without its key. */
export function isCopy(path: string): boolean {
  const { kind, isLogged } = readHeader(path);
  if (kind !== "plain" || isLogged) return kind === "encrypted" && !isLogged;
  const file = new Sqlite(path, { readonly: true });
  return using(file, () => activityTablesIn(file, "main").length > 0);
}

function using<T>(file: Sqlite.Database, work: () => T): T {
  try {
    return work();
  } finally {
    file.close();
  }
}

function assertWhole(file: Sqlite.Database): void {
  const verdict = file.pragma("quick_check(1)", { simple: true });
  if (verdict !== "ok") throw new Sqlite.SqliteError(String(verdict), "SQLITE_CORRUPT");
}

function activityTablesIn(file: Sqlite.Database, schema: string): { name: string; sql: string }[] {
  return file
    .prepare<[string], { name: string; sql: string }>(
      `select name, sql from ${schema}.sqlite_schema where name in (select value from json_each(?))`,
    )
    .all(JSON.stringify(ACTIVITY_TABLES));
}

/** An attached file is read with the key of the one that it is attached to. */
function copyActivityTables(from: string, to: Sqlite.Database): void {
  to.prepare("attach ? as source").run(from);
  to.transaction(() => {
    for (const { name, sql } of activityTablesIn(to, "source")) {
      to.exec(`${sql}; insert into main.${name} select * from source.${name}`);
    }
  })();
  to.exec("detach source");
}
