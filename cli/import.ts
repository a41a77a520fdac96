import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command as Program } from "commander";
import { emitStubs } from "../generator/emit/stubs.js";
import { checkedYaml } from "../generator/import/checked-yaml.js";
import { importDatabase } from "../generator/import/import-database.js";
import type { Imported } from "../generator/import/import-server.js";
import { importServer, type LiveServer } from "../generator/import/import-server.js";
import { importOpenApi } from "../generator/import/openapi/import-openapi.js";
import { Unimportable } from "../generator/import/openapi/read-document.js";
import { findSpecs, specFiles } from "../generator/load/spec-files.js";
import { applyChange } from "../generator/output/changes.js";
import { Refusal } from "../runtime/command-line/program.js";
import { Connection } from "../runtime/testing/foreign/connection.js";
import { listTools } from "../runtime/testing/foreign/list-tools.js";
import type { Target } from "../runtime/testing/foreign/target.js";
import { printable } from "../runtime/text/printable.js";
import { shellWord } from "../runtime/text/shell-word.js";
import { requireModel } from "./compile.js";
import { readDatabase } from "./read-database.js";

const STRICTER =
  "Every tool now refuses unknown arguments and NUL, and has default bounds on text and lists that state none.";

export interface ImportOptions {
  readonly url?: string;
  readonly header?: readonly string[];
  readonly database?: string;
  readonly table?: readonly string[];
  readonly openapi?: string;
  readonly only?: readonly string[];
  readonly name?: string;
  readonly out?: string;
}

export async function importSpec(command: string[], options: ImportOptions, program: Program): Promise<void> {
  const { url, header, database, table, openapi, only, name, out } = options;
  if ([url, database, openapi, command[0]].filter((given) => given !== undefined).length !== 1)
    program.error("error: give one of --database URL, --openapi FILE, --url URL and -- COMMAND");
  if (header && url === undefined) program.error("error: --header goes with --url");
  if (table && database === undefined) program.error("error: --table goes with --database");
  if (only && openapi === undefined) program.error("error: --only goes with --openapi");

  if (openapi !== undefined) return writeApi(openapi, options);
  if (database !== undefined) {
    const found = await readDatabase(database, table);
    const imported = importDatabase({ ...found, name: name ?? found.name });
    const { folder, model } = await writeSpec(
      imported,
      out,
      "The database has no table or view that this user can read",
    );
    const variable = model.config?.properties?.url?.env;
    return void process.stderr.write(
      `Next: set ${variable} to the database's URL, and run: toolwright run ${shellWord(folder)} serve\n`,
    );
  }
  const server = await describe(url === undefined ? { command } : { url, headers: header ?? [] });
  const imported = importServer({ ...server, name: name ?? server.name });
  const { folder } = await writeSpec(
    { ...imported, notes: [...imported.notes, STRICTER] },
    out,
    "The server lists no tools for this caller",
  );
  process.stderr.write(`Next: toolwright generate ${shellWord(folder)}, and fill in the stubs.\n`);
}

async function writeSpec({ name, spec, losses, notes }: Imported, out: string | undefined, whyEmpty: string) {
  const count = Object.keys(spec.tools ?? {}).length;
  if (count === 0) throw new Refusal(`${whyEmpty}, so there is nothing to import.`);
  const folder = emptyFolder(out ?? defaultFolder(name));

  const checked = await checkedYaml(spec);
  const file = join(folder, "spec.yaml");
  applyChange({ kind: "stub", file, text: checked.text });
  const model = requireModel(file);
  const stubs = emitStubs(model, resolve("generated", name));
  for (const [stub, text] of stubs) applyChange({ kind: "stub", file: stub, text });

  const lines = [
    `${file}: ${count} ${count === 1 ? "tool" : "tools"}${stubs.size > 0 ? `, each with a stub in ${join(folder, "handlers")}` : ""}`,
    ...[...losses, ...checked.losses].map((loss) => `not carried over: ${loss}`),
    ...notes,
  ];
  process.stdout.write(`${lines.map(printable).join("\n")}\n`);
  return { folder, model };
}

async function writeApi(file: string, { name, only, out }: ImportOptions): Promise<void> {
  if (out !== undefined) emptyFolder(out);
  const api = await importOpenApi(file, { name, only }).catch((error) => {
    throw error instanceof Unimportable ? new Refusal(printable(error.message)) : error;
  });
  const folder = emptyFolder(out ?? defaultFolder(api.name));
  for (const [path, text] of api.files) applyChange({ kind: "stub", file: join(folder, path), text });
  const lines = [
    `${folder}: ${api.tools} ${api.tools === 1 ? "tool" : "tools"}, from ${api.operations} ${api.operations === 1 ? "operation" : "operations"}`,
    ...api.losses.map((loss) => `not carried over: ${loss}`),
    ...api.notes,
  ];
  process.stdout.write(`${lines.map(printable).join("\n")}\n`);
  process.stderr.write(
    `Next: set ${api.variables.join(" and ")}, and run: toolwright run ${shellWord(folder)} serve\n`,
  );
}

function emptyFolder(folder: string): string {
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new Refusal(`${folder} is a file, and nothing was written. Name a new folder with --out.`);
  if (existsSync(folder) && readdirSync(folder).some((entry) => !entry.startsWith(".")))
    throw new Refusal(`${folder} is not empty, and nothing was written. Name a new folder with --out.`);
  return folder;
}

/** No tool is called. */
async function describe(target: Target): Promise<LiveServer> {
  const connection = new Connection(target);
  try {
    const client = await connection.open();
    const { name, version } = client.getServerVersion() ?? {};
    const [instructions, capabilities] = [client.getInstructions(), client.getServerCapabilities()];
    return { name, version, instructions, capabilities, tools: await listTools(connection) };
  } finally {
    await connection.close();
  }
}

/** Where `spec/` is itself one spec, a folder inside it would become a part of that spec. */
function defaultFolder(name: string): string {
  const isOneSpec = findSpecs("spec")[0] === "spec" && specFiles("spec").length > 0;
  return isOneSpec ? `spec-${name}` : join("spec", name);
}
