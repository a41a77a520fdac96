import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { ROOT } from "../harness/folders.js";

export const NOTES = `specVersion: 1
server: { name: notes, version: 1.0.0, http: {} }
records:
  note:
    owned: true
    fields:
      title: { type: string, maxLength: 20, summary: true }
  tag:
    fields: { title: string }
tools:
  create_note: { description: Save a note., create: note }
permissions:
  roles:
    writer: { read: all, create: all }
    guest: {}
  defaultRole: writer
`;

export const GREET = `tools:
  greet: { description: Greet., handler: ./greet.ts, needs: [], output: { text: string } }
`;

export const greeting = (text: string) => `export default () => ({ text: ${JSON.stringify(text)} });\n`;

/** The text of every file below a folder, by its path there. */
export function filesOf(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

/** Stands in for `npm install`, which test/slow/ does for real. */
export function linkPackages(project: string) {
  mkdirSync(join(project, "node_modules/@types"), { recursive: true });
  symlinkSync(ROOT, join(project, "node_modules/toolwright"));
  symlinkSync(join(ROOT, "node_modules/@types/node"), join(project, "node_modules/@types/node"));
}
