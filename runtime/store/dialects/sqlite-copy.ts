import { once } from "node:events";
import { open } from "node:fs/promises";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import Sqlite from "better-sqlite3";
import { openFile } from "./sqlite-connection.js";

/** 32 bytes of key and then 16 of salt, which the cipher writes at the start of the file. */
export type Key = Buffer;

export interface KeyedFile {
  readonly path: string;
  readonly key: Key | undefined;
}

const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

const keyText = (key: Key | undefined): string => quoted(key ? `raw:${key.toString("hex")}` : "");

/** Sorting must not spill an encrypted store's rows into a plain temporary file. */
export const keyed = (key: Key | undefined): string[] => (key ? [`key = ${keyText(key)}`, "temp_store = memory"] : []);

/** The statement after which `source` names that file. */
export const attach = ({ path, key }: KeyedFile): string => `attach ${quoted(path)} as source key ${keyText(key)};`;

/** It is text so that it runs alike from source, from `dist/` and from a bundle. */
const THREAD = `
  const { parentPort, workerData: { library, path, scripts } } = require("node:worker_threads");
  const Sqlite = require(library);
  try {
    for (const script of scripts) {
      const file = new Sqlite(path, { fileMustExist: true, timeout: 10000 });
      try { file.exec(script); } finally { file.close(); }
    }
    parentPort.postMessage(undefined);
  } catch ({ message, code }) {
    parentPort.postMessage({ message, code });
  }`;

/**
 * Copies what `from` holds at one moment into a new file, runs `then` on the copy, and syncs it. Another thread does
 * the work. Each page is encrypted before it is written, so a copy with a key is never plain, whatever its source is.
 */
export async function copyFile(from: KeyedFile, to: KeyedFile, then = ""): Promise<void> {
  openFile(to.path, []).close();
  const pragmas = keyed(to.key).map((pragma) => `pragma ${pragma};`);
  // `vacuum into` writes with the key of the connection's own file, so that file is the copy and the source is attached.
  const scripts = [`${attach(from)} vacuum source into ${quoted(to.path)}`, then].map((sql) => pragmas.join("") + sql);
  const library = createRequire(import.meta.url).resolve("better-sqlite3");
  const thread = new Worker(THREAD, { eval: true, execArgv: [], workerData: { library, path: to.path, scripts } });
  const [failure] = await once(thread, "message");
  if (failure) throw new Sqlite.SqliteError(failure.message, failure.code ?? "SQLITE_CANTOPEN");
  const copy = await open(to.path, "r+");
  await copy.sync().finally(() => copy.close());
}
