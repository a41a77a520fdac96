// Compiles the package into dist/. Types are checked by `npm run typecheck` and not here, so that a handler that no
// longer fits its spec cannot stop the generator that would bring its types up to date.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { build } from "esbuild";

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const { bin } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, [tsc, "--noCheck", "--project", "tsconfig.build.json"], { stdio: ["ignore", 2, 2] });

for (const folder of ["cli", "generator", "runtime", "servers"]) {
  const isAsset = (path) => statSync(path).isDirectory() || !path.endsWith(".ts");
  cpSync(folder, join("dist", folder), { recursive: true, filter: isAsset });
}

// These have hundreds of modules, and loading them one by one is a third of every command's start.
const BUNDLED = { "typebox/type": "typebox/license", kysely: "kysely/LICENSE", uuid: "uuid/LICENSE.md" };
const bundleOf = (name) => `dist/bundled/${name.replace("/", "-")}.js`;
for (const [name, licence] of Object.entries(BUNDLED)) {
  await build({
    stdin: { contents: `export * from "${name}";`, resolveDir: "." },
    outfile: bundleOf(name),
    bundle: true,
    format: "esm",
    platform: "node",
    banner: { js: `/*! ${name}\n${readFileSync(join("node_modules", licence), "utf8")}*/` },
    logLevel: "warning",
  });
}
for (const file of readdirSync("dist", { recursive: true }).map((name) => join("dist", name))) {
  if (!file.endsWith(".js")) continue;
  const text = readFileSync(file, "utf8");
  const linked = text.replace(/^((?:import|export) .* from )"([\w/]+)";$/gm, (line, start, name) =>
    Object.hasOwn(BUNDLED, name)
      ? `${start}"./${relative(dirname(file), bundleOf(name)).replaceAll(sep, "/")}";`
      : line,
  );
  if (linked !== text) writeFileSync(file, linked);
}

const { editorSchema } = await import("../dist/generator/output/editor-schema.js");
writeFileSync("dist/spec.schema.json", editorSchema());

// A client launches the front end for every conversation, and one file starts much sooner than some hundreds.
const servers = existsSync("generated") ? readdirSync("generated") : [];
await build({
  entryPoints: servers.map((server) => join("generated", server, "stdio.ts")).filter(existsSync),
  outbase: ".",
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: ["better-sqlite3", "koffi", "@node-rs/argon2"],
  banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
  logLevel: "warning",
});

for (const file of Object.values(bin).filter(existsSync)) chmodSync(file, 0o755);
