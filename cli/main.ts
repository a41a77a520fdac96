#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command as Program } from "commander";
import { runProgram } from "../runtime/commands/program.js";

const { version } = createRequire(import.meta.url)("toolwright/package.json");

// Each subcommand is imported when it runs, so that `run` on a fresh cache never loads the generator.
const program = new Program("toolwright")
  .description(
    "Turns YAML tool and permission specs into a secure MCP server. A SPEC is a folder of YAML files, or one file.",
  )
  .version(version)
  .enablePositionalOptions();

await runProgram(program, process.argv.slice(2), async () => {
  program
    .command("check")
    .description("Report every mistake in the specs, each with its place and its fix.")
    .argument("<spec...>")
    .option("--json", "print the findings as a JSON array")
    .action(async (specs, options) => (await import("./check.js")).check(specs, options));

  program
    .command("generate")
    .description("Write each spec's server into a folder of its name, and a stub for each file that it names.")
    .argument("[spec...]", "(default: all of spec/)")
    .option("--out <dir>", "where the servers' folders go", "generated")
    .option("--check", "write nothing, and fail if the output is stale")
    .action(async (specs, options) => (await import("./generate.js")).generate(specs, options));

  program
    .command("run")
    .description(
      "Build a spec's server if it is stale, and run its command line. `run SPEC --help` lists the commands.",
    )
    .argument("<spec>")
    .argument("[command...]")
    .passThroughOptions()
    .action(async (spec, words) => (await import("./run.js")).run(spec, words));
});
