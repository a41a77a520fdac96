import { Command as Program } from "commander";
import type { Catalogue } from "../definition/catalogue.js";
import { type Site, siteOf } from "../definition/site.js";
import { serveFrontEnd } from "../mcp/pipe/front-end.js";
import { dataOption, runProgram } from "./program.js";

export interface CommandLineOptions {
  /** The process's own by default. */
  readonly args?: readonly string[];
  /** The words that start the command line, for messages that say what to run. The server's command by default. */
  readonly launcher?: readonly string[];
}

/** The `stdio` command as a program of its own, which bundles without the rest of the runtime. */
export async function runFrontEnd(
  catalogue: Catalogue,
  { args = process.argv.slice(2), launcher }: CommandLineOptions = {},
): Promise<void> {
  const program = new Program(`${catalogue.command} stdio`)
    .version(catalogue.version)
    .option(...dataOption(catalogue))
    .option("--database <url>", "taken as by every command, though only the host opens it");
  // The server's own command line hands `stdio` over as it was typed.
  await runProgram(program, args.slice(args[0] === "stdio" ? 1 : 0), async () =>
    configureFrontEnd(program, catalogue, () =>
      siteOf(catalogue, { data: program.opts().data, database: program.opts().database, launcher }),
    ),
  );
}

export function configureFrontEnd(command: Program, catalogue: Catalogue, site: () => Site): void {
  const tokenEnv = catalogue.pipe?.tokenEnv ?? "";
  command
    .description("Speak MCP on standard input and output. This is what an MCP client launches.")
    .option("--token <token>", `the token that \`enable\` printed (default: $${tokenEnv})`)
    .action(({ token }: { token?: string }) =>
      // A pasted token often brings a space or a newline with it.
      serveFrontEnd(catalogue, {
        site: site(),
        token: token?.trim() || process.env[tokenEnv]?.trim() || undefined,
        input: process.stdin,
        output: process.stdout,
      }),
    );
}
