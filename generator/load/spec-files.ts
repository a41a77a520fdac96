import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";

const YAML = /\.ya?ml$/i;

/**
 * The specs at `path`: itself, or each subfolder of a folder that has no YAML of its own. A path that holds none is
 * returned as it is, so that compiling it says what is wrong.
 */
export function findSpecs(path: string): string[] {
  if (!isFolder(path)) return [path];
  try {
    const entries = visibleEntries(path);
    if (entries.some((entry) => YAML.test(entry) && !isFolder(entry))) return [path];
    const specs = entries.filter((entry) => isFolder(entry) && specFiles(entry).length > 0);
    return specs.length > 0 ? specs : [path];
  } catch {
    // Compiling meets the same unreadable folder, and reports it.
    return [path];
  }
}

/** The files of one spec, in the same order on every machine. Throws if a folder cannot be listed. */
export function specFiles(path: string): string[] {
  if (isFolder(path)) return yamlBelow(path, new Set());
  return statSync(path, { throwIfNoEntry: false }) ? [path] : [];
}

function yamlBelow(folder: string, visited: Set<string>): string[] {
  // A link may lead back up the tree.
  const real = realpathSync(folder);
  if (visited.has(real)) return [];
  visited.add(real);
  return visibleEntries(folder).flatMap((entry) => {
    if (isFolder(entry)) return yamlBelow(entry, visited);
    return YAML.test(entry) ? [entry] : [];
  });
}

/** Dot-files go too: editors' lock files and macOS's `._` files keep the extension of the file that they shadow. */
function visibleEntries(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .sort()
    .map((name) => join(folder, name));
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
