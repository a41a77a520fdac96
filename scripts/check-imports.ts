// Holds the checkout to the table of folders in docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { breachesIn, RULED_FOLDERS } from "./import-rules.js";

const servers = readdirSync("servers");
const files = RULED_FOLDERS.flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile())
  .map((entry) => posix.join(...entry.parentPath.split(sep), entry.name));
const breaches = files.flatMap((file) => breachesIn(file, readFileSync(file, "utf8"), servers));

console.error(breaches.join("\n") || `All ${files.length} files keep to the import rules.`);
process.exitCode = breaches.length > 0 ? 1 : 0;
