import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Handlebars from "handlebars";
import { emit } from "../../emit/emit.js";
import type { OutputFile } from "../../emit/output-file.js";
import { OWN_MANIFEST } from "../../init/own-package.js";
import type { Model } from "../../model/model.js";
import { inScratchFolder, writeFiles } from "../scratch-folder.js";
import { bundleProgram } from "./bundle-program.js";
import { licences, pinned } from "./packages.js";
import { isInside } from "./relocate.js";

/** The `description` of a build's package.json, by which a later build knows that it may replace the folder's files. */
export const BUILD_MARK = "Built by Toolwright from a spec. Do not edit.";

/** All that a build writes at the top of its folder. */
export const BUILD_ENTRIES: readonly string[] = [
  ...["main.js", "stdio.js", "chunks", "files"],
  ...["package.json", "LICENSES.txt", "Dockerfile", ".dockerignore"],
];

/** The runtime loads it only to tell who is behind the pipe. */
const FOR_THE_PIPE = "koffi";

export interface BuildFolder {
  readonly files: readonly OutputFile[];
  /** By path in the build, the file or folder to copy there. */
  readonly copies: ReadonlyMap<string, string>;
  /** Each native package, with the versions that are wanted of it. */
  readonly dependencies: ReadonlyMap<string, ReadonlySet<string>>;
}

/** A server as a folder that needs nothing of Toolwright. `runtime` is the file of `toolwright/runtime`. */
export function buildFolder(model: Model, runtime: string): Promise<BuildFolder> {
  const { command, version, pipe, http } = model.catalogue;
  return inScratchFolder(async (folder) => {
    writeFiles(folder, emit(model, folder));
    const programs = new Map(
      ["main", ...(pipe ? ["stdio"] : [])].map((name) => [`${name}.js`, join(folder, `${name}.ts`)]),
    );
    const { code, copies, native, bundled } = await bundleProgram({ folder, runtime, programs });

    const dependencies = new Map<string, Set<string>>();
    for (const { wanted, by } of native.toSorted((a, b) => a.wanted.importedAs.localeCompare(b.wanted.importedAs))) {
      if (!pipe && wanted.name === FOR_THE_PIPE && isInside(dirname(runtime), by)) continue;
      dependencies.set(wanted.importedAs, (dependencies.get(wanted.importedAs) ?? new Set()).add(pinned(wanted)));
    }
    const manifest = {
      name: `${command}-server`,
      version: /^\d+\.\d+\.\d+$/.test(version) ? version : "0.0.0",
      description: BUILD_MARK,
      private: true,
      type: "module",
      engines: OWN_MANIFEST.engines,
      bin: { [command]: "main.js" },
      scripts: { start: "node main.js serve" },
      dependencies: Object.fromEntries([...dependencies].map(([name, [first]]) => [name, first])),
    };
    const dockerfile = readFileSync(new URL("templates/Dockerfile.hbs", import.meta.url), "utf8");
    const copied = BUILD_ENTRIES.filter((entry) => !/docker/i.test(entry));
    const files = {
      ...Object.fromEntries(code),
      "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
      "LICENSES.txt": licences(bundled),
      Dockerfile: Handlebars.compile(dockerfile, { noEscape: true })({ command, http }),
      // A list of what to keep, so that no data folder or key that lies here gets into an image.
      ".dockerignore": `*\n${[...copied, "package-lock.json"].map((entry) => `!${entry}\n`).join("")}`,
    };
    return { files: Object.entries(files).map(([path, text]) => ({ path, text })), copies, dependencies };
  });
}
