import { createSecretKey, type KeyObject } from "node:crypto";
import { mkdirSync } from "node:fs";
import type { ServerDefinition } from "../definition/server.js";
import { GUARDS } from "../guards/guards.js";
import { standardErrorLog } from "../log.js";
import { readConfig } from "../services/config.js";
import { openRemote } from "../store/dialects/remote.js";
import { sqliteStore } from "../store/dialects/sqlite.js";
import { StoreFiles } from "../store/dialects/sqlite-files.js";
import { readMeta } from "../store/meta.js";
import { memoryWindows, type RateWindows } from "../store/rate-windows.js";
import { explained, type Store } from "../store/store.js";
import { ToolError } from "../tool-error.js";
import { hasPassword, lockedError, Vault } from "../vault/vault.js";
import { takeInWaiting } from "../vault/waiting.js";
import type { Host, Site, Surroundings } from "./host.js";

interface Storage {
  readonly store: Store;
  readonly rates: RateWindows;
  readonly files?: StoreFiles;
}

/**
 * Opens the store unless it has a password. Whenever it is opened, `prepare` migrates it before anything reads from it.
 * `host.vault.close()` ends it all.
 */
export async function openHost(
  server: ServerDefinition,
  site: Site,
  prepare: (store: Store) => Promise<void>,
  replaced: Partial<Surroundings> = {},
): Promise<Host> {
  const { env = process.env, log = standardErrorLog() } = replaced;
  const config = readConfig(server, env);
  if (server.catalogue.pipe) mkdirSync(site.data, { recursive: true, mode: 0o700 });
  // The pipe's token lies in the folder, so a command on a database would change it without the vault's password.
  if (server.catalogue.pipe && site.database && hasPassword({ data: site.data })) {
    throw new ToolError("conflict", `${site.data} holds an encrypted store. With --database, use another --data.`);
  }
  const { store, rates, files }: Storage = site.database ? await openRemote(site.database) : openEmbedded(server, site);
  let cursorKey: KeyObject | undefined;

  const vault = new Vault({
    site,
    store,
    files,
    now: () => host.now(),
    async prepare() {
      await prepare(store);
      const secret = await readMeta(store.reader, "cursorKey");
      if (secret === undefined) throw new Error("The store has no key for cursors.");
      cursorKey = createSecretKey(secret, "hex");
      if (files) await takeInWaiting(host);
    },
  });
  const host: Host = {
    ...site,
    guards: GUARDS,
    fetch,
    approvalWaitMs: 45_000,
    now: () => new Date(),
    ...replaced,
    env,
    config,
    log: (level, message) => log(level, config.scrub?.(message) ?? message),
    server,
    tools: new Map(server.tools.map((tool) => [tool.name, tool])),
    records: new Map(server.records.map((record) => [record.name, record])),
    store,
    vault,
    rates,
    get cursorKey() {
      if (cursorKey === undefined) throw lockedError(site);
      return cursorKey;
    },
  };
  try {
    await vault.start();
    return host;
  } catch (error) {
    await vault.close();
    throw explained(store, error);
  }
}

function openEmbedded({ catalogue }: ServerDefinition, site: Site): Storage {
  const files = new StoreFiles(site.data, () => lockedError(site));
  if (catalogue.pipe) files.sweep();
  return { files, store: sqliteStore(files), rates: memoryWindows() };
}
