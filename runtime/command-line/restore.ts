import { mkdirSync, rmSync, statSync } from "node:fs";
import { chmod, copyFile as copyBytes } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Command as Program } from "commander";
import { ToolError } from "../base/tool-error.js";
import type { ServerDefinition } from "../definition/server.js";
import type { Site } from "../definition/site.js";
import { openHost } from "../host/open-host.js";
import { sqlite } from "../store/dialects/sqlite.js";
import { copyFile } from "../store/dialects/sqlite-copy.js";
import { storeFile } from "../store/dialects/sqlite-files.js";
import { readHeader } from "../store/dialects/sqlite-header.js";
import { whileDrafting } from "../store/drafts.js";
import { whileStopped } from "../store/host-lock.js";
import { readMeta } from "../store/meta.js";
import { migrate } from "../store/migrations/migrate.js";
import type { Store } from "../store/store.js";
import { beginTry, clearTries } from "../vault/lockout.js";
import { deriveKey, forgetPassword, isRemembered, newSalt } from "../vault/password.js";
import { hasPassword, notEmbedded } from "../vault/vault.js";
import { interruptibly } from "./interruption.js";
import { PASSWORD_OPTION, readPasswords } from "./read-password.js";

interface Backup {
  readonly file: string;
  /** Its own, or the vault's if it has none and must be encrypted. */
  readonly password: string | undefined;
  readonly mustEncrypt: boolean;
}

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
        const backup = { file: resolve(file), password: current, mustEncrypt };
        await interruptibly((signal) => whileDrafting(site.data, () => restore(server, site, backup, signal)));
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
async function restore(server: ServerDefinition, site: Site, backup: Backup, signal: AbortSignal): Promise<void> {
  const { file, password } = backup;
  const data = join(site.data, "restoring");
  const clear = () => rmSync(data, { recursive: true, force: true });
  const prepare = async (store: Store): Promise<void> => {
    if (!(await readMeta(store.reader, "contents").catch(() => undefined))) throw notABackup(file);
    await migrate(store, server, { site });
  };
  clear();
  try {
    mkdirSync(data, { mode: 0o700 });
    await copyIn(backup, storeFile(data));
    signal.throwIfAborted();
    const { vault, close } = await openHost(server, { ...site, data }, prepare);
    await vault.asOwner(password, () => vault.embedded().copyTo(storeFile(site.data), signal)).finally(close);
  } catch (error) {
    throw notRestored(file, error);
  } finally {
    clear();
  }
  forgetPassword(site.data);
  clearTries(site.data);
  // Opening unfolds the audit log, which would otherwise stay under its former key until the next start.
  const { vault, close } = await openHost(server, site, prepare);
  await vault.asOwner(password, async () => {}).finally(close);
}

async function copyIn({ file, password = "", mustEncrypt }: Backup, path: string): Promise<void> {
  if (mustEncrypt) return copyFile({ path: file, key: undefined }, { path, key: await deriveKey(password, newSalt()) });
  await copyBytes(file, path);
  await chmod(path, 0o600);
}

function notRestored(file: string, error: unknown): unknown {
  const cause = sqlite.explain(error);
  const refusal = cause ? new ToolError("unavailable", cause) : error;
  if (!(refusal instanceof ToolError)) return error;
  // The migration that it names would run on the present store, and not on the backup.
  const advice = refusal.message.includes("migrate --") ? " Restore it with the spec that made it first." : "";
  return new ToolError(
    refusal.code,
    `${file} was not restored, and the store is as it was. ${refusal.message}${advice}`,
  );
}

function notABackup(file: string): ToolError {
  return new ToolError("invalid_arguments", `${file} is damaged, or is not a file that \`backup\` wrote.`);
}
