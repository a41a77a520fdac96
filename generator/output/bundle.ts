import { existsSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin, transform } from "esbuild";
import { emit } from "../emit/emit.js";
import { specifier } from "../emit/module.js";
import { SERVER_FILE } from "../emit/server.js";
import { emitStubs } from "../emit/stubs.js";
import type { Model } from "../model/model.js";
import { FOR_NODE } from "./for-node.js";
import { inScratchFolder, writeFiles } from "./scratch-folder.js";

export interface Bundle {
  /** An ES module that exports `server`, and runs from any folder. */
  readonly code: string;
  /** The hand-written files in it. */
  readonly sources: readonly string[];
  /** Those that the spec names and that do not exist. Their stubs stand in. */
  readonly missing: readonly string[];
}

/** Compiles a server with its hand-written code, for a spec that may lie outside any npm project. */
export function bundle(model: Model, runtime: URL): Promise<Bundle> {
  return inScratchFolder(async (folder) => {
    writeFiles(folder, emit(model, folder));
    const stubs = new Map([...emitStubs(model, folder)].filter(([file]) => !existsSync(file)));
    const { outputFiles, metafile } = await build({
      ...FOR_NODE,
      entryPoints: [join(folder, SERVER_FILE)],
      absWorkingDir: process.cwd(),
      outfile: join(folder, "server.mjs"),
      sourcemap: "inline",
      sourceRoot: pathToFileURL(folder + sep).href,
      sourcesContent: false,
      plugins: [standIns(stubs), packagesInPlace(runtime), ownImportMeta],
    });
    const inputs = Object.keys(metafile.inputs).map((input) => resolve(input));
    return {
      code: outputFiles.map(({ text }) => text).join(""),
      sources: inputs.filter((file) => !file.startsWith(folder + sep)),
      missing: [...stubs.keys()],
    };
  });
}

function standIns(stubs: ReadonlyMap<string, string>): Plugin {
  return {
    name: "stubs",
    setup(build) {
      if (stubs.size === 0) return;
      build.onResolve({ filter: /^\./ }, ({ importer, path }) => {
        const file = [...stubs.keys()].find((file) => specifier(importer, file) === path);
        return file === undefined ? undefined : { path: file };
      });
      build.onLoad({ filter: /./ }, ({ path }) =>
        stubs.has(path) ? { contents: stubs.get(path), loader: "ts" } : undefined,
      );
    },
  };
}

/** A package may hold native code or files of its own, so it is imported from where it is installed. */
function packagesInPlace(runtime: URL): Plugin {
  return {
    name: "packages",
    setup(build) {
      build.onResolve({ filter: /^[@\w]/ }, async ({ path, kind, resolveDir, pluginData }) => {
        if (path === "toolwright/runtime") return { path: runtime.href, external: true };
        if (pluginData || kind === "entry-point" || isBuiltin(path)) return undefined;
        const found = await build.resolve(path, { kind, resolveDir, pluginData: true });
        return found.path.split(sep).includes("node_modules")
          ? { path: pathToFileURL(found.path).href, external: true }
          : undefined;
      });
    },
  };
}

/** Code that finds a file beside itself goes on finding it. */
const ownImportMeta: Plugin = {
  name: "import-meta",
  setup(build) {
    build.onLoad({ filter: /\.m?[jt]s$/ }, async ({ path }) => {
      const source = readFileSync(path, "utf8");
      if (!source.includes("import.meta")) return undefined;
      const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
      const define = Object.fromEntries(
        Object.entries(meta).map(([name, value]) => [`import.meta.${name}`, JSON.stringify(value)]),
      );
      return {
        contents: (await transform(source, { loader: "ts", define, sourcefile: path, sourcemap: "inline" })).code,
      };
    });
  },
};
