import { resolve } from "node:path";
import { runCommandLine } from "../runtime/commands/command-line.js";
import { cachedBuild } from "./build-cache.js";

export async function run(spec: string, args: readonly string[]): Promise<void> {
  const { catalogue, module } = await cachedBuild(spec);
  // A handler's stack then points into its own file.
  process.setSourceMapsEnabled(true);
  await runCommandLine(catalogue, async () => (await import(module)).server, {
    args,
    launcher: ["toolwright", "run", resolve(spec)],
  });
}
