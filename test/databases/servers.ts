import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { createConnection } from "mysql2/promise";
import pg from "pg";

export const KINDS = ["postgres", "mysql"] as const;
export type Kind = (typeof KINDS)[number];

/** Neither server runs as root. */
const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

// The defaults are the least helpful ones: a locale's order, and MySQL's case-blind Latin-1 without backslash escapes.
const PROGRAMS: Record<Kind, (data: string, port: number) => { init: string[]; serve: string[]; url: string }> = {
  postgres: (data, port) => ({
    init: ["initdb", "-D", data, "-U", "test", "-E", "UTF8", "--no-sync", "--locale-provider=icu", "--icu-locale=en"],
    serve: ["postgres", "-D", data, "-p", `${port}`, "-h", "127.0.0.1", "-k", "", "-F"],
    url: `postgres://test@127.0.0.1:${port}/postgres`,
  }),
  mysql: (data, port) => ({
    init: ["mysqld", "--no-defaults", "--initialize-insecure", `--datadir=${data}`],
    serve: [
      ...["mysqld", "--no-defaults", `--datadir=${data}`, `--port=${port}`, "--bind-address=127.0.0.1"],
      ...[`--socket=${data}/socket`, "--mysqlx=0", "--skip-log-bin", "--innodb-flush-log-at-trx-commit=2"],
      ...["--performance-schema=0", "--character-set-server=latin1", "--sql-mode=NO_BACKSLASH_ESCAPES"],
    ],
    url: `mysql://root@127.0.0.1:${port}/mysql`,
  }),
};

export async function query(url: string, text: string) {
  if (url.startsWith("mysql")) {
    const connection = await createConnection(url);
    return (await connection.query(text).finally(() => connection.end()))[0] as Record<string, unknown>[];
  }
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** Makes an empty database on the server at `url`, and returns its URL. */
export async function createDatabase(url: string) {
  const name = `test_${randomBytes(6).toString("hex")}`;
  await query(url, `create database ${name}`);
  return new URL(name, url).href;
}

/** Starts a database server of its own on loopback, from the programs on PATH. */
export async function startServer(kind: Kind) {
  const folder = mkdtempSync(join(tmpdir(), `tw-${kind}-`));
  chmodSync(folder, 0o777);
  const { init, serve, url } = PROGRAMS[kind](join(folder, "data"), await freePort());
  const options = { ...USER, cwd: folder, env: { PATH: process.env.PATH } };
  await promisify(execFile)(init[0] as string, init.slice(1), options);

  let child: ChildProcess;
  const start = async () => {
    child = spawn(serve[0] as string, serve.slice(1), { ...options, stdio: "ignore" });
    while (!(await query(url, "select 1").catch(() => false))) {
      if (child.exitCode !== null) throw new Error(`${serve[0]} ended with status ${child.exitCode}.`);
      await sleep(100);
    }
  };
  const stop = async () => {
    if (child.kill(kind === "postgres" ? "SIGQUIT" : "SIGKILL")) await once(child, "exit");
  };
  await start();
  return { url, start, stop, remove: () => stop().then(() => rmSync(folder, { recursive: true })) };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await promisify(server.close.bind(server))();
  return port;
}
