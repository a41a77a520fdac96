#!/usr/bin/env node
import { createRequire } from "node:module";
import { Option, Command as Program } from "commander";
import { runProgram } from "../runtime/command-line/program.js";
import { addTest } from "./test.js";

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
    .command("init")
    .description("Start a project: a spec, a handler, scripts to generate, test and serve, and a CI workflow.")
    .argument("<dir>")
    .action(async (dir) => (await import("./init.js")).init(dir));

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

  program
    .command("build")
    .description("Bundle a spec's server into a folder that deploys without Toolwright, with a Dockerfile.")
    .argument("<spec>")
    .option("--out <dir>", "a new folder, or that of an earlier build", "build")
    .action(async (spec, options) => (await import("./build.js")).build(spec, options));

  program
    .command("dev")
    .description("Serve a spec, and regenerate and restart on each save. Other options, such as --port, go to `serve`.")
    .argument("<spec>")
    .argument("[serve-options...]")
    .option("--out <dir>", "where the server's folder goes (default: generated, for a spec inside this folder)")
    .allowUnknownOption()
    .action(async (spec, words, options, self) => {
      if (spec.startsWith("-")) self.error("error: give the spec first, and then the options.");
      await (await import("./dev.js")).dev(spec, words, options);
    });

  addTest(program, process.argv.slice(2));

  program
    .command("explain")
    .description("Say who can call each tool and see each field, and which line of the spec decides it.")
    .argument("<spec>")
    .option("--role <role>", "only this role")
    .option("--tool <tool>", "only this tool")
    .option("--json", "print a JSON array, with one entry for each tool")
    .action(async (spec, options) => (await import("./explain.js")).explain(spec, options));

  program
    .command("diff")
    .description("List what breaks clients, widens access or loses stored data, and fail if anything does.")
    .argument("<old>", "a spec, a git revision of NEW, or REVISION:PATH")
    .argument("<new>", "a spec")
    .addOption(new Option("--format <format>", "the output").choices(["text", "markdown", "json"]).default("text"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .action(async (before, after, options) => (await import("./diff.js")).diff(before, after, options));

  program
    .command("import")
    .description(
      "Write a spec from a database's catalogue, an OpenAPI document or a live MCP server. No row is read, and nothing called.",
    )
    .argument("[command...]", "after --, the command that starts the server")
    .option("--database <url>", "a PostgreSQL or MySQL URL, or the path of a SQLite file")
    .option("--table <name...>", "only this table or view, such as orders or sales.*; may be repeated")
    .option("--openapi <file>", "an OpenAPI 2.0, 3.0 or 3.1 document, as JSON or YAML")
    .option(
      "--only <pattern...>",
      "only the operations with this tag, id or path, with * for anything; may be repeated",
    )
    .option("--name <name>", "the server's name (default: that of what is imported)")
    .option("--url <url>", "the server's HTTP endpoint")
    .option("--header <header...>", 'such as "Authorization: Bearer TOKEN"; may be repeated')
    .option("--out <dir>", "a new folder for the spec and its stubs (default: spec/<server>)")
    .action(async (command, options, self) => (await import("./import.js")).importSpec(command, options, self));
});
