import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, join, posix, relative, resolve, sep } from "node:path";
import { build, type Plugin } from "esbuild";
import { FOR_NODE } from "../for-node.js";
import { type InstalledPackage, isNative, packageOf } from "./packages.js";
import { isInside, KNOWS_ITS_PLACE, surroundingsOf } from "./relocate.js";

/** Every path in the build has forward slashes, and is relative to its folder. */
export interface Program {
  readonly code: ReadonlyMap<string, string>;
  /** Each with the file or folder that it is a copy of. */
  readonly copies: ReadonlyMap<string, string>;
  /** Left out, to be installed. Each comes with a file that wants it. */
  readonly native: readonly { readonly wanted: InstalledPackage; readonly by: string }[];
  readonly bundled: readonly InstalledPackage[];
}

export interface Entries {
  /** The folder of the generated code. */
  readonly folder: string;
  /** The file that `toolwright/runtime` stands for. */
  readonly runtime: string;
  /** Each program's source, by its path in the build. The first is split at its lazy imports. */
  readonly programs: ReadonlyMap<string, string>;
}

const ROOT = "<the way to the build's folder>";
const PRELUDE = [
  'import { createRequire as __createRequire } from "node:module";',
  'import { fileURLToPath as __toPath } from "node:url";',
  "const require = __createRequire(import.meta.url), __resolve = require.resolve;",
  `const __inBuild = (path) => new URL(${JSON.stringify(ROOT)} + path, import.meta.url).href;`,
].join("\n");

const slashed = (path: string): string => path.split(sep).join("/");
const urlInBuild = (path: string): string =>
  `__inBuild(${JSON.stringify(path.split("/").map(encodeURIComponent).join("/"))})`;

/** Bundles programs with all that they import, start or read beside their code, but for native packages. */
export async function bundleProgram({ folder, runtime, programs }: Entries): Promise<Program> {
  const entries = new Map(programs);
  const [code, copies] = [new Map<string, string>(), new Map<string, string>()];
  const native: Program["native"][number][] = [];
  const known = new Map<string, boolean>();
  const inputs = new Set<string>();

  const staysOutside = (file: string, by: string): boolean => {
    const wanted = packageOf(file);
    if (!wanted) return false;
    if (!known.has(wanted.folder)) known.set(wanted.folder, isNative(wanted));
    if (known.get(wanted.folder)) native.push({ wanted, by });
    return known.get(wanted.folder) === true;
  };
  /** Where a module seems to lie in the build: among copies of what it names, laid out as they were. */
  const mirror = (file: string, named: readonly string[]): ((path: string) => string) => {
    let base = dirname(file);
    while (base !== dirname(base) && !named.every((path) => isInside(base, path))) base = dirname(base);
    const mark = createHash("sha256").update(relative(folder, base)).digest("hex").slice(0, 8);
    return (path) => `files/${basename(base)}-${mark}/${slashed(relative(base, path))}`;
  };

  const plugin: Plugin = {
    name: "build",
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\// }, ({ path, resolveDir }) =>
        resolveDir === folder && programs.has(path.slice(2)) ? { path, external: true } : undefined,
      );
      bundler.onResolve({ filter: /^[@\w]/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
        if (pluginData || kind === "entry-point" || isBuiltin(path)) return undefined;
        if (path === "toolwright/runtime") return { path: runtime, sideEffects: false };
        const found = await bundler.resolve(path, { kind, resolveDir, pluginData: true });
        // What a package asks for and has not installed is optional to it.
        const isExternal = found.path ? staysOutside(found.path, importer) : packageOf(importer) !== undefined;
        return isExternal ? { path, external: true } : undefined;
      });
      bundler.onLoad({ filter: /\.[cm]?[jt]s$/ }, async ({ path: file }) => {
        const source = readFileSync(file, "utf8");
        if (!KNOWS_ITS_PLACE.test(source)) return undefined;
        const { files, scripts, resolved, rewrite } = surroundingsOf(file, source);
        const owner = packageOf(file)?.folder;
        const isOwn = (path: string): boolean => owner === undefined || isInside(owner, path);
        const inBuild = mirror(file, [...files, ...scripts.keys()].filter(isOwn));
        for (const path of files.filter(isOwn)) copies.set(inBuild(path), path);
        for (const [path, script] of scripts) if (isOwn(path)) entries.set(inBuild(path), script);

        const moved = new Map<string, string>();
        for (const specifier of resolved.filter((name) => !isBuiltin(name))) {
          const options = { kind: "require-resolve", resolveDir: dirname(file), pluginData: true } as const;
          const { path } = await bundler.resolve(specifier, options);
          if (!path && owner === undefined)
            return { errors: [{ text: `${file} looks for "${specifier}", which is not there. Is it compiled yet?` }] };
          if (!path || staysOutside(path, file)) continue;
          const isScript = /\.[cm]?[jt]s$/.test(path);
          const place = mirror(path, [])(isScript ? path.replace(/\.\w+$/, ".js") : path);
          (isScript ? entries : copies).set(place, path);
          moved.set(specifier, urlInBuild(place));
        }
        const contents = rewrite(urlInBuild(inBuild(file)), (specifier) => moved.get(specifier));
        return { contents, loader: file.endsWith("ts") ? "ts" : "js" };
      });
    },
  };

  // The loop also meets the entries that it finds on its way.
  for (const [path, source] of entries) {
    const { outputFiles, metafile } = await build({
      ...FOR_NODE,
      entryPoints: [{ in: source, out: path.replace(/\.\w+$/, "") }],
      outExtension: { ".js": posix.extname(path) },
      absWorkingDir: folder,
      outdir: join(folder, "out"),
      chunkNames: "chunks/[name]-[hash]",
      // So a driver or a library that only some flag needs is not even parsed without it.
      splitting: code.size === 0,
      banner: { js: PRELUDE },
      plugins: [plugin],
    });
    for (const { path: file, text } of outputFiles) {
      const place = slashed(relative(join(folder, "out"), file));
      code.set(place, text.replace(ROOT, "../".repeat(place.split("/").length - 1) || "./"));
    }
    for (const output of Object.values(metafile.outputs))
      for (const input of Object.keys(output.inputs)) inputs.add(resolve(folder, input));
  }
  const bundled = new Map([...inputs].flatMap((file) => packageOf(file) ?? []).map((found) => [found.folder, found]));
  return { code, copies, native: native.filter(({ by }) => inputs.has(by)), bundled: [...bundled.values()] };
}
