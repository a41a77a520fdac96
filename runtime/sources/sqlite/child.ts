// One connection to a SQLite file. It is a process of its own, since nothing else can stop a statement that runs.
import { statSync } from "node:fs";
import { Worker } from "node:worker_threads";
import Sqlite from "better-sqlite3";
import { runStatement, type Statement } from "./statement.js";

const [path = "", use, keeping] = process.argv.slice(2);
let open: { readonly file: Sqlite.Database; readonly inode: number } | undefined;

/** A file that was replaced or removed is not read on. */
function current(): Sqlite.Database {
  if (open?.file.inTransaction) return open.file;
  const inode = statSync(path).ino;
  if (open?.inode === inode && open.file.open) return open.file;
  open?.file.close();
  open = { inode, file: new Sqlite(path, { readonly: use === "read", fileMustExist: true, timeout: 5000 }) };
  return open.file;
}

process.on("message", (statement: Statement) => {
  let reply: object;
  try {
    // A transaction that reads and then writes would fail if another process wrote in between.
    reply = {
      result: runStatement(current(), statement.text === "begin" ? { text: "begin immediate", values: [] } : statement),
    };
  } catch (error) {
    const { code = "SQLITE_ERROR", message } = error as { code?: string; message: string };
    reply = { error: { code, message } };
  }
  if (keeping === "briefly") open?.file.close();
  process.send?.(reply);
});

// Ctrl-C reaches every process of a terminal, and the server still has calls to finish.
process.on("SIGINT", () => {});
// This thread would never hear that the server was killed in the middle of a statement.
const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, "SIGKILL"), 1000)`;
new Worker(watch, { eval: true }).unref();
