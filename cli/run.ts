import { resolve } from "node:path";
import { runCommandLine } from "../runtime/command-line/command-line.js";
import { type Build, cachedBuild } from "./build-cache.js";

export async function run(spec: string, args: readonly string[]): Promise<void> {
  await runBuild(await cachedBuild(spec), spec, args);
}

export function runBuild({ catalogue, module }: Build, spec: string, args: readonly string[]): Promise<void> {
  // A handler's stack then points into its own file.
  process.setSourceMapsEnabled(true);
  return runCommandLine(catalogue, async () => (await import(module)).server, {
    args,
    launcher: ["toolwright", "run", resolve(spec)],
  });
}
