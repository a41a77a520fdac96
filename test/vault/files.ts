import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";

/** The files under a folder that hold this text. A running command may remove some while they are looked at. */
export function filesHolding(folder: string, text: string): string[] {
  return unlessGone(() => readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesHolding(path, text);
    return unlessGone(() => (entry.isFile() && readFileSync(path).includes(text) ? [entry.name] : []));
  });
}

function unlessGone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
}

/** Makes a plain store larger by rows that say "canary", much sooner than its tools could. */
export function pad(data: string, megabytes: number) {
  const store = new Sqlite(join(data, "store.db"));
  store.exec("create table padding (text)");
  const insert = store.prepare("insert into padding values (?)");
  store.transaction(() => {
    for (let row = 0; row < megabytes * 10; row++) insert.run("canary    ".repeat(10_000));
  })();
  store.close();
}

export const draftsIn = (folder: string) =>
  readdirSync(folder).filter((name) => /draft|restoring|partial|unfinished|\.new$/.test(name));
