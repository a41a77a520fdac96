import { CommanderError, type Command as Program } from "commander";
import { ToolError } from "../base/tool-error.js";
import type { Catalogue } from "../definition/catalogue.js";
import { maskCredentials } from "../text/credentials.js";
import { printable } from "../text/printable.js";

/** Ends a command with status 1 and just this message. */
export class Refusal extends Error {}

export function dataOption({ command }: Catalogue): [flags: string, description: string] {
  return ["--data <dir>", `the data folder (default: ~/.toolwright/${command})`];
}

const ignore = (): void => {};

/** Runs a command line, and sets the exit status: 1 for a refusal or a failure, 2 for wrong usage. */
export async function runProgram(
  program: Program,
  args: readonly string[],
  addCommands: () => Promise<void>,
): Promise<void> {
  program
    .exitOverride()
    .showHelpAfterError("Add --help for usage.")
    // A mistyped option is quoted back, and its value may be a token.
    .configureOutput({ outputError: (text, write) => write(maskCredentials(text)) });
  // A reader such as `head` may leave early, and a log's disk may be full.
  for (const stream of [process.stdout, process.stderr]) stream.off("error", ignore).on("error", ignore);
  try {
    await addCommands();
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    process.exitCode = 1;
    process.stderr.write(`${wordsFor(error)}\n`);
  }
}

function wordsFor(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  if (error instanceof ToolError) return `${error.code}: ${printable(error.message)}`;
  if (!(error instanceof Error)) return `internal: a ${typeof error} was thrown.`;
  // The system's own message names the file and the cause. Anything else is a fault, and its stack is the way to it.
  return maskCredentials("syscall" in error ? `unavailable: ${error.message}` : `internal: ${error.stack}`);
}
