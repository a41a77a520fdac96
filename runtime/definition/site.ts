import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { shellWord } from "../text/shell-word.js";
import type { Catalogue } from "./catalogue.js";

/** Where a server keeps its data, and how its owner reaches it. */
export interface Site {
  /** An absolute path. */
  readonly data: string;
  /** The URL of a PostgreSQL or MySQL database, which then holds the store in place of the data folder. */
  readonly database?: string;
  /** Those of the extension's flags that were given. */
  readonly flags: Readonly<Record<string, boolean | undefined>>;
  /** The program and the arguments that start this server's command line. */
  readonly launcher: readonly string[];
  /** Spells a command of this server, for a message that says what to run. */
  commandLine(words: string): string;
}

export function siteOf(
  catalogue: Catalogue,
  { data, database, flags = {}, launcher = [catalogue.command] }: Partial<Omit<Site, "commandLine">> = {},
): Site {
  const folder = resolve(data ?? join(homedir(), ".toolwright", catalogue.command));
  // A database's URL may hold its password.
  const options = `${data === undefined ? "" : ` --data ${shellWord(folder)}`}${database ? " --database URL" : ""}`;
  const commandLine = (words: string): string => `${launcher.map(shellWord).join(" ")} ${words}${options}`;
  return { data: folder, database, flags, launcher, commandLine };
}
