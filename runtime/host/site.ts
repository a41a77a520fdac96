import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Catalogue } from "../definition/catalogue.js";
import { shellWord } from "../text/shell-word.js";
import type { Site } from "./host.js";

export function defaultDataFolder(catalogue: Catalogue): string {
  return join(homedir(), ".toolwright", catalogue.command);
}

/** `launcher` is the words that start the server's command line, which are its name once it is installed. */
export function siteOf(catalogue: Catalogue, data?: string, launcher: readonly string[] = [catalogue.command]): Site {
  const folder = resolve(data ?? defaultDataFolder(catalogue));
  const option = data === undefined ? "" : ` --data ${shellWord(folder)}`;
  return { data: folder, commandLine: (words) => `${launcher.map(shellWord).join(" ")} ${words}${option}` };
}
