import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, chownSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { createConnection } from "mysql2/promise";
import pg from "pg";
import { type Certificates, makeCertificates } from "./certificates.js";

export const KINDS = ["postgres", "mysql"] as const;
export type Kind = (typeof KINDS)[number];

/** Each kind as it is often deployed: with a private CA, and PostgreSQL behind PgBouncer in transaction mode. */
export const DEPLOYED = ["pgbouncer+tls", "mysql+tls"] as const;
export type Setup = Kind | "postgres+tls" | (typeof DEPLOYED)[number];

/** None of the programs runs as root. */
const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

interface Program {
  init?: string[];
  serve: string[];
  /** Without TLS. */
  url: string;
  /** What a URL needs for verified TLS. */
  tls: string;
}
type ProgramIn = (folder: string, port: number, certificates: Certificates) => Program;

// The defaults are the least helpful ones: a locale's order, and MySQL's case-blind Latin-1 without backslash escapes.
const PROGRAMS: Record<Kind, ProgramIn> = {
  postgres: (_, port, { ca, cert, key }) => ({
    init: ["initdb", "-D", "data", "-U", "test", "-E", "UTF8", "--no-sync", "--locale-provider=icu", "--icu-locale=en"],
    serve: [
      ...["postgres", "-D", "data", "-p", `${port}`, "-h", "127.0.0.1", "-k", "", "-N", "300"],
      ...["--ssl=on", `--ssl_cert_file=${cert}`, `--ssl_key_file=${key}`, `--ssl_ca_file=${ca}`],
    ],
    url: `postgres://test@127.0.0.1:${port}/postgres`,
    tls: `?sslmode=verify-full&sslrootcert=${ca}`,
  }),
  mysql: (folder, port, { ca, cert, key }) => ({
    init: ["mysqld", "--no-defaults", "--initialize-insecure", `--datadir=${folder}/data`],
    serve: [
      ...["mysqld", "--no-defaults", `--datadir=${folder}/data`, `--port=${port}`, "--bind-address=127.0.0.1"],
      ...[`--socket=${folder}/socket`, "--mysqlx=0", "--skip-log-bin"],
      ...["--performance-schema=0", "--character-set-server=latin1", "--sql-mode=NO_BACKSLASH_ESCAPES"],
      ...[`--ssl-ca=${ca}`, `--ssl-cert=${cert}`, `--ssl-key=${key}`, "--max-connections=300"],
    ],
    url: `mysql://root@127.0.0.1:${port}/mysql`,
    tls: `?ssl-mode=VERIFY_IDENTITY&ssl-ca=${ca}`,
  }),
};

const UNSYNCED: Record<Kind, string> = { postgres: "-F", mysql: "--innodb-flush-log-at-trx-commit=2" };

export async function query(url: string, text: string) {
  if (url.startsWith("mysql")) {
    const ca = new URL(url).searchParams.get("ssl-ca");
    const connection = await createConnection({ uri: url.split("?")[0], ...(ca && { ssl: { ca: readFileSync(ca) } }) });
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
  return new URL(name + new URL(url).search, url).href;
}

/** Starts a database server of its own on loopback, from the programs on PATH. */
export const startServer = (kind: Kind, { isDurable = false } = {}) =>
  startProgram((...place) => {
    const program = PROGRAMS[kind](...place);
    return { ...program, serve: [...program.serve, ...(isDurable ? [] : [UNSYNCED[kind]])] };
  });

/** Starts PgBouncer in transaction mode before the PostgreSQL at `behind`. */
export const startPgBouncer = (behind: string) =>
  startProgram((folder, port, { ca, cert, key }) => {
    writeFileSync(join(folder, "users"), '"test" ""\n');
    const settings = [
      ...["[databases]", `* = host=127.0.0.1 port=${new URL(behind).port}`, "[pgbouncer]", "pool_mode = transaction"],
      ...["listen_addr = 127.0.0.1", `listen_port = ${port}`, "unix_socket_dir =", "max_client_conn = 300"],
      ...["auth_type = trust", "auth_file = users", "default_pool_size = 5", "server_idle_timeout = 10"],
      ...["client_tls_sslmode = allow", `client_tls_cert_file = ${cert}`, `client_tls_key_file = ${key}`],
    ];
    writeFileSync(join(folder, "pgbouncer.ini"), `${settings.join("\n")}\n`);
    return {
      serve: ["pgbouncer", "pgbouncer.ini"],
      url: `postgres://test@127.0.0.1:${port}/postgres`,
      tls: `?sslmode=verify-full&sslrootcert=${ca}`,
    };
  });

async function startProgram(programIn: ProgramIn) {
  const folder = mkdtempSync(join(tmpdir(), "tw-database-"));
  chmodSync(folder, 0o777);
  const certificates = await makeCertificates(folder);
  if (USER) chownSync(certificates.key, USER.uid, USER.gid);
  const { init, serve, url, tls } = programIn(folder, await freePort(), certificates);
  // Debian puts PgBouncer where only root's PATH looks.
  const options = { ...USER, cwd: folder, env: { PATH: `${process.env.PATH}:/usr/sbin` } };
  if (init) await promisify(execFile)(init[0] as string, init.slice(1), options);

  let child: ChildProcess;
  const start = async () => {
    child = spawn(serve[0] as string, serve.slice(1), { ...options, stdio: "ignore" });
    await once(child, "spawn");
    while (!(await query(url, "select 1").catch(() => false))) {
      if (child.exitCode !== null) throw new Error(`${serve[0]} ended with status ${child.exitCode}.`);
      await sleep(100);
    }
  };
  const stop = async () => {
    if (child.kill(serve[0] === "postgres" ? "SIGQUIT" : "SIGKILL")) await once(child, "exit");
  };
  /** PostgreSQL has a process for each connection. */
  const signalAll = (signal: NodeJS.Signals) => {
    const children = readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8").match(/\d+/g) ?? [];
    for (const pid of [child.pid, ...children]) process.kill(Number(pid), signal);
  };
  await start();
  return {
    url,
    tlsUrl: url + tls,
    start,
    stop,
    signalAll,
    remove: () => stop().then(() => rmSync(folder, { recursive: true })),
  };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await promisify(server.close.bind(server))();
  return port;
}
