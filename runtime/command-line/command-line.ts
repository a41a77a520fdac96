import { Option, Command as Program } from "commander";
import type { Catalogue } from "../definition/catalogue.js";
import type { ServerDefinition } from "../definition/server.js";
import { siteOf } from "../definition/site.js";
import { dataOption, runProgram } from "./program.js";
import { type CommandLineOptions, configureFrontEnd } from "./stdio.js";

/**
 * A generated server's whole command line. The server is loaded on demand, and never for `stdio`, so that no
 * hand-written code can print into the protocol.
 */
export async function runCommandLine(
  catalogue: Catalogue,
  loadServer: () => Promise<ServerDefinition>,
  { args = process.argv.slice(2), launcher }: CommandLineOptions = {},
): Promise<void> {
  const program = new Program(catalogue.command)
    .description(`The ${catalogue.name} MCP server.`)
    .version(catalogue.version)
    .option(...dataOption(catalogue))
    .addOption(
      new Option("--database <url>", "a postgres:// or mysql:// database, in place of the embedded store").env(
        `${catalogue.command.toUpperCase().replace(/\W/g, "_")}_DATABASE_URL`,
      ),
    )
    .configureHelp({ showGlobalOptions: true });
  const site = () => {
    const { data, database, ...flags } = program.opts();
    return siteOf(catalogue, { data, database, flags, launcher });
  };

  await runProgram(program, args, async () => {
    const isFrontEnd =
      args.find((word, at) => !word.startsWith("-") && !/^--data(base)?$/.test(args[at - 1] ?? "")) === "stdio";
    if (!isFrontEnd) (await import("./server-commands.js")).addServerCommands(program, await loadServer(), site);
    if (catalogue.pipe) configureFrontEnd(program.command("stdio"), catalogue, site);
  });
}
