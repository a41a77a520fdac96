import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { ToolError } from "../base/tool-error.js";
import { openFile } from "./dialects/sqlite-connection.js";

/**
 * Locks a file, and returns the function that gives the lock up, or nothing if another has it. The lock is SQLite's,
 * so it works on every system and ends with the process, however that ends.
 */
export function lockFile(path: string, how: "shared" | "exclusive", waitMs: number): (() => void) | undefined {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const lock = openFile(path, [`busy_timeout = ${waitMs}`]);
  try {
    lock.pragma("journal_mode = memory");
    lock.exec(how === "shared" ? "begin; select 1 from sqlite_schema" : "begin exclusive");
    return () => void lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

/** Makes this process the data folder's holder, unless another is. */
export function claimDataFolder(data: string, waitMs: number): (() => void) | undefined {
  return lockFile(join(data, "host.lock"), "exclusive", waitMs);
}

export async function whileStopped(data: string, work: () => Promise<void>): Promise<void> {
  const release = claimDataFolder(data, 0);
  if (!release) throw new ToolError("conflict", "The server is running on this data. Stop it first.");
  await work().finally(release);
}
