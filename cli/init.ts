import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { type PackageManifest, projectManifest } from "../generator/init/manifest.js";
import { projectFiles, serverName } from "../generator/init/project-files.js";
import { VENDORED_PACKAGE, vendorToolwright } from "../generator/init/vendor.js";
import { writeFiles } from "../generator/output/scratch-folder.js";
import { Refusal } from "../runtime/command-line/program.js";
import { shellWord } from "../runtime/text/shell-word.js";
import { requireModels } from "./compile.js";
import { generateModels } from "./generate.js";

/** A new repository often has these already, and the project works without ours. */
const MAY_EXIST = ["README.md", ".gitignore", ".gitattributes"];

export async function init(dir: string): Promise<void> {
  const name = serverName(basename(resolve(dir)));
  const isTaken = (path: string): boolean => existsSync(join(dir, path));
  const files = projectFiles(name).filter(({ path }) => !(MAY_EXIST.includes(path) && isTaken(path)));
  const taken = ["spec", ...files.map(({ path }) => path)].find(isTaken);
  if (taken) throw new Refusal(`${join(dir, taken)} already exists, and nothing was written. Choose a new folder.`);

  const manifestFile = join(dir, "package.json");
  const present = readManifest(manifestFile);
  if (present.type !== "module" && isTaken(String(present.main ?? "index.js"))) {
    throw new Refusal(`${dir} holds a CommonJS package, which "type": "module" would break. Choose a new folder.`);
  }
  const manifest = projectManifest(name, present);
  if (manifest.dependencies?.toolwright === `file:${VENDORED_PACKAGE}`) await vendorToolwright(dir);
  writeFiles(dir, files);
  writeFileSync(manifestFile, `${JSON.stringify(manifest, null, 2)}\n`);
  await generateModels(requireModels([join(dir, "spec")]), { out: join(dir, "generated") }, process.stderr);

  const place = relative(process.cwd(), dir);
  const steps = [...(place ? [`cd ${shellWord(dir)}`] : []), "npm install", "npm test", "npm run dev"];
  process.stdout.write(`Made the project ${name}. Next:\n\n${steps.map((step) => `  ${step}\n`).join("")}`);
}

/** Installing Toolwright in a folder has made one there. */
function readManifest(file: string): PackageManifest {
  if (!existsSync(file)) return {};
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new Refusal(`${file} cannot be read, and nothing was written: ${(error as Error).message}`);
  }
}
