import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { emitStubs } from "../generator/emit/stubs.js";
import { BUILD_ENTRIES, BUILD_MARK, buildFolder } from "../generator/output/build/build-folder.js";
import { packageOf } from "../generator/output/build/packages.js";
import { isInside } from "../generator/output/build/relocate.js";
import { writeFiles } from "../generator/output/scratch-folder.js";
import { Refusal } from "../runtime/command-line/program.js";
import { shellWord } from "../runtime/text/shell-word.js";
import { BrokenCode } from "./build-server.js";
import { requireModel } from "./compile.js";

const RUNTIME = fileURLToPath(new URL("../runtime/index.js", import.meta.url));

export async function build(spec: string, { out }: { readonly out: string }): Promise<void> {
  const model = requireModel(spec);
  const missing = [...emitStubs(model, resolve(out)).keys()].find((file) => !existsSync(file));
  if (missing) throw new Refusal(`${missing} does not exist. \`toolwright generate\` writes a stub of it to fill in.`);
  if (!mayReplace(out))
    throw new Refusal(`${out} is neither empty nor an earlier build, and nothing was written. Choose another --out.`);

  const { files, copies, dependencies } = await buildFolder(model, RUNTIME).catch((error) => {
    throw "errors" in error ? new BrokenCode(error) : error;
  });
  for (const [name, versions] of dependencies)
    if (versions.size > 1)
      throw new Refusal(`A build has one ${name}, and the code uses ${[...versions].join(" and ")}. Install just one.`);
  const around = [...copies.values()].find((source) => isInside(source, resolve(out)));
  if (around) throw new Refusal(`The server reads ${around}, so its build cannot lie there. Choose another --out.`);

  for (const entry of BUILD_ENTRIES) rmSync(join(out, entry), { recursive: true, force: true });
  // The manifest goes first, so that a build that is cut short can still be replaced.
  writeFiles(
    out,
    files.filter(({ path }) => path === "package.json"),
  );
  for (const [path, source] of copies) cpSync(source, join(out, path), { recursive: true, dereference: true });
  writeFiles(out, files);
  chmodSync(join(out, "main.js"), 0o755);

  const own = [...new Set(copies.values())].filter((file) => !isInside(dirname(RUNTIME), file) && !packageOf(file));
  const lines = [
    `${out}: ${model.catalogue.name}, which installs ${[...dependencies.keys()].join(", ")}`,
    ...own.toSorted().map((file) => `copied, since the code names it: ${relative(process.cwd(), file)}`),
  ];
  process.stdout.write(`${lines.join("\n")}\n`);
  process.stderr.write(`Next: cd ${shellWord(out)} && npm install && node main.js serve\n`);
}

function mayReplace(out: string): boolean {
  if (!existsSync(out)) return true;
  if (!statSync(out).isDirectory()) return false;
  const manifest = join(out, "package.json");
  if (existsSync(manifest)) return readFileSync(manifest, "utf8").includes(JSON.stringify(BUILD_MARK));
  return readdirSync(out).every((entry) => entry.startsWith(".") && !BUILD_ENTRIES.includes(entry));
}
