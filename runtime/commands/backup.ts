import { realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { takeInRevocations } from "../access/waiting.js";
import { ToolError } from "../base/tool-error.js";
import { isCopy } from "../store/dialects/sqlite-files.js";
import { readHeader } from "../store/dialects/sqlite-header.js";
import type { ServerCommand } from "./server-command.js";

const OWN_FILES = /^(store|activity|rates|waiting|draft|host|token|password|lockout|copying|reserve|room)\./i;

export const BACKUP_COMMAND: ServerCommand = {
  usage: "backup <file>",
  description: "Write a consistent copy of the embedded store, also while it is served.",
  async run({ args: [name = ""], cwd, signal }, { site, vault, clients, tokens }) {
    const files = vault.embedded();
    const file = resolve(cwd, name);
    const obstacle = obstacleTo(file, site.data);
    if (obstacle) throw new ToolError("conflict", `${file} ${obstacle}. Choose another name.`);
    await takeInRevocations({ site, clients, tokens });
    await files.copyTo(file, signal);
    const how = vault.hasPassword() ? "encrypted with the vault's password" : "which is not encrypted";
    return { note: `Wrote ${file}, ${how}.` };
  },
};

function obstacleTo(file: string, data: string): string | undefined {
  const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder(dirname(file))) return "is in a folder that does not exist";
  if (isFolder(file)) return "is a folder";
  const real = statSync(file, { throwIfNoEntry: false }) ? realpathSync(file) : file;
  const isOwn = realpathSync(dirname(real)) === realpathSync(data) && OWN_FILES.test(basename(real));
  if (isOwn) return "is one of the server's own files";
  return readHeader(file).kind === "empty" || isCopy(file) ? undefined : "exists, and is not an earlier backup";
}
