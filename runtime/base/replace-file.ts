import { closeSync, fsyncSync, openSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** Writes an owner-only file so that a crash leaves either all of the old content or all of the new. */
export function replaceFile(path: string, content: string): void {
  const draft = `${path}.${process.pid}.new`;
  writeFileSync(draft, content, { mode: 0o600, flush: true });
  renameSync(draft, path);
  syncToDisk(dirname(path));
}

/** Whether this is the name of a draft that `replaceFile` would have written for a password's hash or the like. */
export function isReplacement(name: string): boolean {
  return /^(token|password|lockout)\.\w+\.\d+\.new$/.test(name);
}

/** Makes a file's content, or a folder's renames and removals, last through a power cut. */
export function syncToDisk(path: string): void {
  const isFolder = statSync(path).isDirectory();
  // Windows cannot open a folder, and journals these itself.
  if (isFolder && process.platform === "win32") return;
  const descriptor = openSync(path, isFolder ? "r" : "r+");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
