import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { OutputFile } from "../emit/output-file.js";
import { inScratchFolder, writeFiles } from "./scratch-folder.js";

const SETTINGS = {
  files: { maxSize: 2 ** 30, ignoreUnknown: true },
  formatter: { indentStyle: "space", lineWidth: 120 },
  linter: { enabled: false },
};

/** Biome is pinned and reads no settings of the user's, so the bytes are the same on every machine. */
export function format(files: readonly OutputFile[]): Promise<OutputFile[]> {
  const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");
  return inScratchFolder((folder) => {
    writeFiles(folder, [...files, { path: "biome.json", text: JSON.stringify(SETTINGS) }]);
    execFileSync(process.execPath, [biome, "check", "--write", "--config-path", folder], {
      cwd: folder,
      stdio: "pipe",
    });
    return files.map(({ path }) => ({ path, text: readFileSync(join(folder, path), "utf8") }));
  });
}
