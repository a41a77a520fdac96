import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { ToolError } from "../tool-error.js";
import { openFile } from "./dialects/sqlite-connection.js";

/**
 * Claims a data folder for this process, and returns the function that gives it up, or nothing if another process
 * has it. The lock is SQLite's, so it works on every system and ends with the process, however that ends.
 */
export function claimDataFolder(data: string, waitMs: number): (() => void) | undefined {
  mkdirSync(data, { recursive: true, mode: 0o700 });
  const lock = openFile(join(data, "host.lock"), [`busy_timeout = ${waitMs}`]);
  try {
    lock.pragma("journal_mode = memory");
    lock.exec("begin exclusive");
    return () => void lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Sqlite.SqliteError && error.code === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

export async function whileStopped(data: string, work: () => Promise<void>): Promise<void> {
  const release = claimDataFolder(data, 0);
  if (!release) throw new ToolError("conflict", "The server is running on this data. Stop it first.");
  await work().finally(release);
}
