import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The files under a folder that hold this text. */
export function filesHolding(folder: string, text: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name);
}
