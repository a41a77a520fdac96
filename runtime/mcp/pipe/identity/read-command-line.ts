import type { Interpreter } from "./interpreters.js";

export type Target =
  | { readonly code: readonly string[] }
  | { readonly module: string }
  | { readonly operand: string; readonly classPath?: string };

const WITH_VALUE = ["inline", "module", "classPath", "setting"] as const;

/**
 * Reads past an interpreter's own options to what it runs. It gives up rather than guess: taking an unknown option's
 * value for the script would make different scripts one identity.
 */
export function readCommandLine(interpreter: Interpreter, argv: readonly string[]): Target | undefined {
  const rest = argv.slice(1);
  const code: string[] = [];
  let classPath: string | undefined;
  let command = interpreter.command;

  function endAt(operand: string | undefined): Target | undefined {
    if (code.length > 0) return { code };
    // Nothing is left where a process has overwritten its arguments with a title, or reads its script from stdin.
    return operand && operand !== "-" ? { operand, classPath } : undefined;
  }

  for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
    const kind = WITH_VALUE.find((candidate) => interpreter[candidate]?.test(argument));
    if (kind !== undefined) {
      const value = interpreter[kind]?.exec(argument)?.[1] ?? rest.shift();
      if (value === undefined || value.startsWith("-")) return undefined;
      if (kind === "module") return { module: value };
      if (kind === "classPath") classPath = value;
      if (kind === "inline") code.push(value);
      if (kind === "inline" && !interpreter.inlineRepeats) return { code };
    } else if (command?.test(argument)) {
      command = undefined;
    } else if (argument === "--") {
      return endAt(rest[0]);
    } else if (argument.startsWith("@") && interpreter.classPath) {
      // Java reads more arguments from this file, and it may be shared between programs.
      return undefined;
    } else if (!argument.startsWith("-") || argument === "-") {
      return endAt(argument);
    } else if (!interpreter.flag?.test(argument) && !leavesNextAlone(argument, rest[0])) {
      return undefined;
    }
  }
  return endAt(undefined);
}

function leavesNextAlone(option: string, next = ""): boolean {
  return option.startsWith("--") && (option.includes("=") || next.startsWith("-"));
}
