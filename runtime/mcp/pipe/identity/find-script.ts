import { createHash } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, resolve, sep } from "node:path";
import type { Interpreter } from "./interpreters.js";
import type { RunningProcess } from "./platform.js";
import { readCommandLine } from "./read-command-line.js";

// These name something else in each process, so the host would resolve them to its own.
const PER_PROCESS_PATH = /^\/(?:proc\/|dev\/(?:fd\/|stdin$))/;
const CLASS_NAME = /^[\p{L}_$][\p{L}\d_$.]*$/u;

function realScript(path: string, cwd: string, interpreter: Interpreter): string | undefined {
  if (PER_PROCESS_PATH.test(resolve(cwd, path))) return undefined;
  try {
    // Not resolve(), which would drop ".." before following the link that precedes it.
    const real = realpathSync.native(isAbsolute(path) ? path : cwd + sep + path);
    // Where there are subcommands, `test` is one of them and not the folder of that name.
    return interpreter.command && !statSync(real).isFile() ? undefined : real;
  } catch {
    return undefined;
  }
}

/** Names what an interpreter runs, without its arguments. Undefined where that is not certain. */
export function findScript(interpreter: Interpreter, { argv, cwd }: RunningProcess): string | undefined {
  const target = readCommandLine(interpreter, argv);
  if (target === undefined) return undefined;
  if ("module" in target) return `-m ${target.module}`;
  if ("code" in target) {
    return `inline:${createHash("sha256").update(target.code.join("\0")).digest("hex").slice(0, 16)}`;
  }

  const { operand, classPath = "." } = target;
  if (interpreter.classPath && CLASS_NAME.test(operand) && !/\.(?:[jw]ar|java)$/.test(operand)) {
    // A class name alone would make every `Main` one program.
    const entries = classPath.split(delimiter).map((path) => realScript(path, cwd, interpreter) ?? resolve(cwd, path));
    return `-cp ${entries.join(delimiter)} ${operand}`;
  }
  return realScript(operand, cwd, interpreter) ?? realScript(operand + (interpreter.extension ?? ""), cwd, interpreter);
}
