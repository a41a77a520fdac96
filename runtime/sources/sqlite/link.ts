import { fork } from "node:child_process";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type Sqlite from "better-sqlite3";
import type { QueryResult } from "kysely";
import type { OpenLink, SourceLink } from "../link-pool.js";
import type { Statement } from "./statement.js";
import { runStatement } from "./statement.js";

type Reply = { result: QueryResult<unknown> } | { error: { code: string; message: string } };

export function pathOf(url: string): string {
  return /^file:\/\//i.test(url) ? fileURLToPath(url) : resolve(url.replace(/^(sqlite3?|file):(\/\/)?/i, ""));
}

/** The store's file is held only for each statement, since setting a password replaces it. */
export function opener(url: string, isStore: boolean): OpenLink {
  const path = pathOf(url);
  return async (use) => {
    const child = fork(
      createRequire(import.meta.url).resolve("#sqlite-source"),
      [path, use, isStore ? "briefly" : ""],
      {
        ...{ serialization: "advanced", stdio: ["ignore", "ignore", "inherit", "ipc"], execArgv: [], env: {} },
      },
    );
    let answer: ((reply: Reply) => void) | undefined;
    const lose = (): void => answer?.({ error: { code: "no answer", message: "its process has ended" } });
    child
      .on("message", (reply: Reply) => answer?.(reply))
      .on("exit", lose)
      .on("error", lose)
      .unref();
    child.channel?.unref();
    return {
      get isAlive() {
        return child.connected;
      },
      query: (text, values) =>
        new Promise((resolve, reject) => {
          answer = (reply) => {
            answer = undefined;
            child.channel?.unref();
            if ("result" in reply) resolve(reply.result);
            else reject(Object.assign(new Error(reply.error.message), reply.error));
          };
          child.channel?.ref();
          child.send({ text, values } satisfies Statement);
        }),
      // One that is idle closes its file in good order.
      close: () => void (answer || !child.connected ? child.kill("SIGKILL") : child.disconnect()),
    };
  };
}

/** A link in this process, to a file that someone else has opened and will close. */
export function linkTo(file: () => Sqlite.Database): SourceLink {
  return { isAlive: true, query: async (text, values) => runStatement(file(), { text, values }), close() {} };
}
