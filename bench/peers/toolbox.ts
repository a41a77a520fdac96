import { once } from "node:events";
import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import { freePort } from "../../test/databases/servers.js";
import { installApart } from "../packages.js";
import { newFolder, type Served, startProgram } from "../processes.js";

export const TOOLBOX_VERSION = "1.12.0";

/** MCP Toolbox for Databases with one tool, `list_tickets`, on a SQLite file or at a PostgreSQL URL. */
export async function serveToolbox(database: string, statement: string): Promise<Served> {
  const modules = installApart({ "@toolbox-sdk/server": TOOLBOX_VERSION });
  const program = join(modules, `@toolbox-sdk/server-linux-${process.arch}/bin/toolbox`);
  chmodSync(program, 0o755);

  const url = URL.canParse(database) ? new URL(database) : undefined;
  const source = url
    ? {
        type: "postgres",
        host: url.hostname,
        port: url.port,
        database: url.pathname.slice(1),
        user: url.username,
        password: "unused",
        queryParams: { sslmode: "disable" },
      }
    : { type: "sqlite", database };
  const parameters = [{ name: "limit", type: "integer", description: "How many." }];
  const tool = {
    name: "list_tickets",
    description: "List tickets.",
    type: `${source.type}-sql`,
    statement,
    parameters,
  };
  const [config, port] = [join(newFolder(), "tools.yaml"), await freePort()];
  const documents = [
    { kind: "source", name: "db", ...source },
    { kind: "tool", source: "db", ...tool },
  ];
  writeFileSync(config, documents.map((document) => stringify(document)).join("---\n"));

  const quiet = ["--disable-version-check", "--disable-reload", "--log-level", "ERROR"];
  const child = startProgram(program, ["--config", config, "--port", `${port}`, ...quiet]);
  for (const stream of [child.stdout, child.stderr]) stream.pipe(process.stderr);
  while (!(await fetch(`http://127.0.0.1:${port}/`).catch(() => false))) {
    if (child.exitCode !== null) throw new Error("Toolbox did not start.");
    await sleep(100);
  }
  return {
    url: `http://127.0.0.1:${port}/mcp`,
    pid: Number(child.pid),
    stop: async () => child.kill() && once(child, "exit"),
  };
}
