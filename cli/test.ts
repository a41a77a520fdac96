import { InvalidArgumentError, Option, type Command as Program } from "commander";

export interface TestOptions {
  readonly seed?: number;
  readonly runs?: number;
  readonly prove?: boolean;
  readonly reporter: "text" | "junit" | "json";
  readonly database?: string;
  readonly source?: readonly string[];
  readonly url?: string;
  readonly header?: readonly string[];
  readonly allowWrites?: boolean;
  readonly skip?: readonly string[];
}

const FOR_A_SPEC = ["prove", "database", "source"];

/** `args` are all of the program's, since Commander does not tell which words came after `--`. */
export function addTest(program: Program, args: readonly string[]): void {
  const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];
  const command = program
    .command("test")
    .description("Run a spec's conformance suite, or test any MCP server from its own list of tools.")
    .usage("SPEC [options] | --url URL [options] | [options] -- COMMAND...")
    .argument("[spec...]")
    .option("--seed <n>", "the seed of the generated inputs (default: 1)", wholeNumber(Number.MIN_SAFE_INTEGER))
    .option("--runs <n>", "how many trials each tool gets of each property (default: 20)", wholeNumber(1))
    .option("--prove", "take each guard out in turn, and show which property catches that")
    .addOption(
      new Option("--reporter <format>", "how to print the results").choices(["text", "junit", "json"]).default("text"),
    )
    .option("--database <url>", "run on this PostgreSQL or MySQL database, which must be empty")
    .option(
      "--source <name=url>",
      "make that source's tables in this database, which must be empty (repeatable)",
      repeated,
    )
    .addOption(new Option("--url <url>", "test the MCP server at this address").conflicts(FOR_A_SPEC))
    .option("--header <header>", 'with --url: send this "Name: value" (repeatable)', repeated)
    .option("--allow-writes", "without a spec: also call the tools that are not marked read-only")
    .option("--skip <tool>", "without a spec: leave this tool out (repeatable)", repeated);

  command.action(async (words: string[], options: TestOptions) => {
    const { url, header, allowWrites, skip, prove, database, source } = options;
    const isLaunched = args.includes("--") && words.length > 0 && args.length - args.indexOf("--") - 1 === words.length;
    if (url === undefined ? words.length === 0 || (words.length > 1 && !isLaunched) : words.length > 0) {
      command.error("error: give one SPEC, or --url URL, or -- and the command that starts a server");
    }
    if (source?.some((each) => !/^[\w-]+=./.test(each))) command.error("error: --source takes NAME=URL");
    if (header && url === undefined) command.error("error: --header goes with --url");
    if (url === undefined && !isLaunched) {
      if (allowWrites || skip) command.error("error: --allow-writes and --skip are for a server without a spec");
      return (await import("./test-spec.js")).testSpec(String(words[0]), options);
    }
    if (prove || database || source) command.error("error: --prove, --database and --source need a spec");
    const { testForeign } = await import("../runtime/testing/foreign/test-foreign.js");
    const target = url === undefined ? { command: words } : { url, headers: header ?? [] };
    const { text, failed } = await testForeign(target, options);
    process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
    if (failed) process.exitCode = 1;
  });
}

function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^-?\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(least > 0 ? `Give a whole number from ${least} up.` : "Give a whole number.");
  };
}
