import { chmodSync, copyFileSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Command as Program } from "commander";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../host/host.js";
import { openHost } from "../host/open-host.js";
import { storeFile } from "../store/dialects/sqlite-files.js";
import { readHeader } from "../store/dialects/sqlite-header.js";
import { whileStopped } from "../store/host-lock.js";
import { readMeta } from "../store/meta.js";
import { migrate } from "../store/migrations/migrate.js";
import type { Store } from "../store/store.js";
import { ToolError } from "../tool-error.js";
import { beginTry, clearTries } from "../vault/lockout.js";
import { forgetPassword, isRemembered } from "../vault/password.js";
import { hasPassword, notEmbedded } from "../vault/vault.js";
import { PASSWORD_OPTION, readPasswords } from "./read-password.js";

export function addRestore(program: Program, server: ServerDefinition, siteOf: () => Site): void {
  const command = program
    .command("restore")
    .description("Replace the embedded store with a backup. The server must be stopped.")
    .argument("<file>")
    .option(...PASSWORD_OPTION)
    .action(async (file: string) => {
      const site = siteOf();
      if (site.database) throw notEmbedded();
      const { kind } = statSync(file).isFile() ? readHeader(file) : { kind: "foreign" };
      if (kind !== "plain" && kind !== "encrypted") throw notABackup(file);
      await whileStopped(site.data, async () => {
        const mustEncrypt = kind === "plain" && hasPassword(site);
        const { current } = await readPasswords(command, { current: kind === "encrypted" || mustEncrypt });
        if (mustEncrypt) await checkVaultPassword(site.data, current ?? "");
        await restore(server, site, file, current);
      });
      const returned = kind === "encrypted" ? "The password, tokens and clients" : "Tokens and clients";
      process.stderr.write(`The store is restored. ${returned} are as they were then: revoke any again.\n`);
    });
}

/** The store that is about to be replaced may be damaged, so it is not opened for this. */
async function checkVaultPassword(data: string, password: string): Promise<void> {
  beginTry(data, Date.now());
  if (await isRemembered(data, password)) return clearTries(data);
  throw new ToolError(
    "unauthorized",
    "The password is wrong. This backup has none, so it takes the vault's. If that is lost, use a new --data.",
  );
}

/** The backup is opened, checked and migrated beside the store, which one rename then replaces. */
async function restore(server: ServerDefinition, site: Site, file: string, password?: string): Promise<void> {
  const data = join(site.data, "restoring");
  const clear = () => rmSync(data, { recursive: true, force: true });
  const prepare = async (store: Store): Promise<void> => {
    if (!(await readMeta(store.reader, "contents").catch(() => undefined))) throw notABackup(file);
    await migrate(store, server, { site });
  };
  clear();
  try {
    mkdirSync(data, { mode: 0o700 });
    copyFileSync(file, storeFile(data));
    chmodSync(storeFile(data), 0o600);
    const { vault } = await openHost(server, { ...site, data }, prepare);
    await vault
      .asOwner(password, async () => {
        if (password !== undefined && !vault.hasPassword()) await vault.setPassword(password);
        vault.embedded().copyTo(storeFile(site.data));
      })
      .finally(() => vault.close());
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    throw new ToolError(error.code, `${file} was not restored, and the store is as it was. ${error.message}`);
  } finally {
    clear();
  }
  forgetPassword(site.data);
  clearTries(site.data);
  // Opening unfolds the audit log, which would otherwise stay under its former key until the next start.
  const { vault } = await openHost(server, site, prepare);
  await vault.asOwner(password, async () => {}).finally(() => vault.close());
}

function notABackup(file: string): ToolError {
  return new ToolError("invalid_arguments", `${file} is damaged, or is not a file that \`backup\` wrote.`);
}
