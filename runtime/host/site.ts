import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Catalogue } from "../definition/catalogue.js";
import { shellWord } from "../text/shell-word.js";
import type { Site } from "./host.js";

export function defaultDataFolder(catalogue: Catalogue): string {
  return join(homedir(), ".toolwright", catalogue.command);
}

export function siteOf(
  catalogue: Catalogue,
  { data, database, flags = {}, launcher = [catalogue.command] }: Partial<Omit<Site, "commandLine">> = {},
): Site {
  const folder = resolve(data ?? defaultDataFolder(catalogue));
  // A database's URL may hold its password.
  const options = `${data === undefined ? "" : ` --data ${shellWord(folder)}`}${database ? " --database URL" : ""}`;
  const commandLine = (words: string): string => `${launcher.map(shellWord).join(" ")} ${words}${options}`;
  return { data: folder, database, flags, launcher, commandLine };
}
