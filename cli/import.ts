import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command as Program } from "commander";
import { emitStubs } from "../generator/emit/stubs.js";
import { checkedYaml } from "../generator/import/checked-yaml.js";
import { importServer, type LiveServer } from "../generator/import/import-server.js";
import { findSpecs, specFiles } from "../generator/load/spec-files.js";
import { applyChange } from "../generator/output/changes.js";
import { Refusal } from "../runtime/command-line/program.js";
import { Connection } from "../runtime/testing/foreign/connection.js";
import { listTools } from "../runtime/testing/foreign/list-tools.js";
import type { Target } from "../runtime/testing/foreign/target.js";
import { printable } from "../runtime/text/printable.js";
import { shellWord } from "../runtime/text/shell-word.js";
import { requireModel } from "./compile.js";

const STRICTER =
  "Every tool now refuses unknown arguments and NUL, and has default bounds on text and lists that state none.";

export interface ImportOptions {
  readonly url?: string;
  readonly header?: readonly string[];
  readonly out?: string;
}

export async function importSpec(
  command: string[],
  { url, header, out }: ImportOptions,
  program: Program,
): Promise<void> {
  if ((url === undefined) === (command.length === 0)) program.error("error: give either --url URL or -- COMMAND");
  if (header && url === undefined) program.error("error: --header goes with --url");
  const server = await describe(url === undefined ? { command } : { url, headers: header ?? [] });
  if (server.tools.length === 0)
    throw new Refusal("The server lists no tools for this caller, so there is nothing to import.");

  const { name, spec, losses, notes } = importServer(server);
  const folder = out ?? defaultFolder(name);
  if (existsSync(folder) && readdirSync(folder).some((entry) => !entry.startsWith("."))) {
    throw new Refusal(`${folder} is not empty, and nothing was written. Name a new folder with --out.`);
  }
  const checked = await checkedYaml(spec);
  const file = join(folder, "spec.yaml");
  applyChange({ kind: "stub", file, text: checked.text });
  const stubs = emitStubs(requireModel(file), resolve("generated", name));
  for (const [stub, text] of stubs) applyChange({ kind: "stub", file: stub, text });

  const lines = [
    `${file}: ${stubs.size} ${stubs.size === 1 ? "tool" : "tools"}, each with a stub in ${join(folder, "handlers")}`,
    ...[...losses, ...checked.losses].map((loss) => `not carried over: ${loss}`),
    ...notes,
    STRICTER,
  ];
  process.stdout.write(`${lines.map(printable).join("\n")}\n`);
  process.stderr.write(`Next: toolwright generate ${shellWord(folder)}, and fill in the stubs.\n`);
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
