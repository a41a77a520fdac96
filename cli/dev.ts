import { existsSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { inScratchFolder } from "../generator/output/scratch-folder.js";
import { Refusal } from "../runtime/command-line/program.js";
import { BrokenCode, buildServer } from "./build-server.js";
import { requireModel } from "./compile.js";
import { Saves } from "./dev/saves.js";
import { ServedSpec, WrongUsage } from "./dev/served-spec.js";
import { generateModels } from "./generate.js";

export async function dev(spec: string, serveOptions: readonly string[], options: { out?: string }): Promise<void> {
  if (!existsSync(spec)) throw new Refusal(`${spec} does not exist.`);
  // The code of a spec from elsewhere has no place in the folder where the command happens to be typed.
  const out = options.out ?? ((resolve(spec) + sep).startsWith(process.cwd() + sep) ? "generated" : undefined);
  const interrupted = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupted.abort());
  const saves = new Saves(spec);

  await inScratchFolder(async (folder) => {
    const served = new ServedSpec(spec, serveOptions, folder);
    const rebuild = async (): Promise<void> => {
      const model = requireModel(spec);
      if (out !== undefined) await generateModels([model], { out }, process.stderr);
      const { code, sources } = await buildServer(model).catch((error) => {
        // The cure for an import of a missing file is a new file beside it.
        if (error instanceof BrokenCode) saves.alsoFollow(error.files.flatMap((file) => [file, dirname(file)]));
        throw error;
      });
      saves.follow(sources);
      await served.replace(code);
    };
    try {
      do {
        await rebuild().catch(report);
        process.stderr.write(`Watching ${spec} and its code.\n`);
      } while (await saves.next(interrupted.signal));
    } catch (error) {
      if (!(error instanceof WrongUsage)) throw error;
      process.exitCode = 2;
    } finally {
      await served.stop();
    }
  });
}

function report(error: unknown): void {
  // A file may be gone or locked just when it is read, in the middle of a save or a checkout.
  if (!(error instanceof Refusal || (error instanceof Error && "syscall" in error))) throw error;
  process.stderr.write(`${error.message}\nThe last good server, if there is one, stays up.\n`);
}
