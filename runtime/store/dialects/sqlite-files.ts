import { mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { isReplacement, syncToDisk } from "../../base/replace-file.js";
import { ToolError } from "../../base/tool-error.js";
import { isOutOfRoom, keepReserve, spendReserve } from "../disk-room.js";
import { withDraft } from "../drafts.js";
import { ACTIVITY_TABLES } from "../tables.js";
import { openFile, removeFile, removeSideFiles } from "./sqlite-connection.js";
import { attach, copyFile, type Key, type KeyedFile, keyed } from "./sqlite-copy.js";
import { readHeader } from "./sqlite-header.js";

/** Checking takes about a second for this much. In a larger store, damage is reported by the query that meets it. */
const CHECKED_BYTES = 64 * 1024 * 1024;

type Role = "writer" | "reader" | "activity";

interface Rekeying {
  /** Keeps writes waiting while `work` runs. */
  withWriter(work: () => Promise<void>): Promise<void>;
  /** Called when the copy is ready. */
  replacing(): void;
  /** Called once the old key is void. */
  replaced(): void;
  readonly signal?: AbortSignal;
}

export const storeFile = (data: string): string => join(data, "store.db");

/**
 * The embedded store's files. SQLite has one writer for each, so the audit entries of reads and refusals get a file of
 * their own. A copy has both folded into one, which a single rename puts in place, and the next opening unfolds.
 */
export class StoreFiles {
  readonly #data: string;
  readonly #store: string;
  readonly #activity: string;
  readonly #whyClosed: () => Error;
  #open: Record<Role, Sqlite.Database> | undefined;
  #key: Key | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  /** With `isShared`, workers write to the files too. */
  constructor(
    data: string,
    whyClosed: () => Error,
    private readonly isShared = false,
  ) {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    this.#store = storeFile(data);
    this.#activity = join(data, "activity.db");
    this.#data = data;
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

  /** Removes what a process left that was killed as it replaced a file. Only the folder's holder may call it. */
  sweep(): void {
    for (const name of readdirSync(this.#data).filter(isReplacement)) rmSync(join(this.#data, name));
    const isStale = readHeader(this.#store).kind === "encrypted" && readHeader(this.#activity).kind === "plain";
    if (isStale) removeFile(this.#activity);
  }

  /** Writes nothing to a file that the key does not fit or that is damaged. */
  open(key?: Key): void {
    try {
      this.#openFiles(key);
    } catch (error) {
      if (!isOutOfRoom(error) || !spendReserve(this.#data)) throw error;
      this.#openFiles(key);
    }
  }

  #openFiles(key: Key | undefined): void {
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
      const folded = activityTablesIn(writer);
      if (folded.length > 0) removeFile(this.#activity);
      const activity = open(this.#activity, "journal_mode = wal", "synchronous = full");
      if (folded.length > 0) {
        activity.exec(copyingActivity({ path: this.#store, key }, writer));
        writer.exec(`begin; ${folded.map(({ name }) => `drop table ${name};`).join(" ")} commit`);
      }
      activity.pragma("synchronous = normal");
      if (this.isShared) for (const file of [writer, activity]) file.pragma("busy_timeout = 0");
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
    if (writer) keepReserve(this.#data);
    this.#open = undefined;
    this.#key = undefined;
  }

  /** Lends a connection that goes on seeing the store as it is now, and that no write waits for. */
  snapshot<T>(work: (file: Sqlite.Database) => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      const file = openFile(this.#opened(this.#store).path, [...keyed(this.#key), "query_only = on"]);
      try {
        return await work(file.exec("begin; select 1 from sqlite_schema"));
      } finally {
        file.close();
      }
    });
  }

  /** Writes all that has been committed into one file, which appears whole or not at all. Calls go on meanwhile. */
  copyTo(path: string, signal?: AbortSignal): Promise<void> {
    return this.#inTurn(() =>
      withDraft(this.#data, path, signal, async (draft) => {
        signal?.throwIfAborted();
        await copyFile(this.#opened(this.#store), { path: draft, key: this.#key }, this.#foldingActivity());
        signal?.throwIfAborted();
        removeSideFiles(path);
        await rename(draft, path);
        syncToDisk(dirname(path));
      }),
    );
  }

  /** Puts a copy under `key` in the store's place. Reads go on meanwhile. */
  rekey(key: Key, { withWriter, replacing, replaced, signal }: Rekeying): Promise<void> {
    const replace = async (draft: string): Promise<void> => {
      await copyFile(this.#opened(this.#store), { path: draft, key });
      signal?.throwIfAborted();
      // Nothing waits from here on, so no read is audited in the old file, or finds the store closed.
      const copy = openFile(draft, [...keyed(key), "synchronous = full"]);
      using(copy, () => copy.exec(this.#foldingActivity()));
      replacing();
      this.#replaceWith(draft);
      replaced();
      syncToDisk(this.#data);
      removeFile(this.#activity);
      this.open(key);
    };
    return this.#inTurn(() => withWriter(() => withDraft(this.#data, this.#store, signal, replace)));
  }

  #replaceWith(draft: string): void {
    const old = this.#key;
    const [{ busy }] = this.file("writer").pragma("wal_checkpoint(truncate)") as [{ busy: number }];
    if (busy) throw new ToolError("conflict", "Another program has the store open. Close it, and try again.");
    try {
      this.close();
      removeSideFiles(this.#store);
      renameSync(draft, this.#store);
    } catch (error) {
      this.open(old);
      throw error;
    }
  }

  #opened(path: string): KeyedFile {
    if (this.#open) return { path, key: this.#key };
    throw this.#whyClosed();
  }

  #foldingActivity(): string {
    return copyingActivity(this.#opened(this.#activity), this.file("activity"));
  }

  /** The files cannot be replaced while a long read has them open, so those and a change of key take turns. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    this.#turn = Promise.allSettled([result]);
    return result;
  }
}

/** Whether a file that this process has not open is one that `copyTo` wrote, as far as can be told without its key. */
export function isCopy(path: string): boolean {
  const { kind, isLogged } = readHeader(path);
  if (kind !== "plain" || isLogged) return kind === "encrypted" && !isLogged;
  const file = new Sqlite(path, { readonly: true });
  return using(file, () => activityTablesIn(file).length > 0);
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

function activityTablesIn(file: Sqlite.Database): { name: string; sql: string }[] {
  return file
    .prepare<[string], { name: string; sql: string }>(
      "select name, sql from sqlite_schema where name in (select value from json_each(?))",
    )
    .all(JSON.stringify(ACTIVITY_TABLES));
}

/** The statements that copy the audit entries which `source`, open as `file`, has now, into whichever file runs them. */
function copyingActivity(source: KeyedFile, file: Sqlite.Database): string {
  const tables = activityTablesIn(file).map(({ name, sql }) => {
    const newest = file.prepare(`select coalesce(max(seq), 0) from ${name}`).pluck().get();
    return `${sql}; insert into main.${name} select * from source.${name} where seq <= ${newest};`;
  });
  return `${attach(source)} begin; ${tables.join(" ")} commit; detach source`;
}
