import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { afterAll, inject } from "vitest";
import { ROOT } from "./folders.js";

export interface Options {
  input?: string | Buffer;
  cwd?: string;
  env?: Record<string, string>;
}

const running = new Set<ChildProcess>();
afterAll(() => {
  for (const child of running) child.kill("SIGKILL");
});

/** Keeps the build cache and the default data folder out of the real home. */
export const environment = () => ({ ...(process.env as Record<string, string>), HOME: inject("scratch") });

/** Starts Node on these arguments. The process is killed at the end of the test file, at the latest. */
export function start(args: readonly string[], { cwd, env }: Options = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { ...environment(), ...env } });
  running.add(child);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  const ended = once(child, "close").then(([status]) => {
    running.delete(child);
    return { status: status as number | null, ...output };
  });
  return { child, output, ended };
}

export function runNode(args: readonly string[], options: Options = {}) {
  const { child, ended } = start(args, options);
  child.stdin.end(options.input);
  return ended;
}

export const TOOLWRIGHT = join(ROOT, "dist/cli/main.js");

export const toolwright = (args: readonly string[], options?: Options) => runNode([TOOLWRIGHT, ...args], options);
