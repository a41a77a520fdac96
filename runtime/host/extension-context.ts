import { createWriteStream, realpathSync } from "node:fs";
import { rename } from "node:fs/promises";
import { dirname, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import { ToolError } from "../base/tool-error.js";
import { unlessAborted } from "../base/within.js";
import type { ExtensionContext, ExtensionDatabase } from "../definition/extension.js";
import { OWNER_ACCOUNT } from "../definition/identify.js";
import type { Records } from "../definition/records.js";
import { type Access, type WithAccess, withAccess } from "../records/access.js";
import { storedRecords } from "../records/stored-records.js";
import { connect } from "../store/dialects/sqlite-connection.js";
import { withDraft } from "../store/drafts.js";
import { indexRow } from "../store/search-index.js";
import { SharedReads } from "../store/shared-reads.js";
import type { Database } from "../store/tables.js";
import type { Host } from "./host.js";

const untyped = (db: Database): ExtensionDatabase => db as unknown as ExtensionDatabase;

type Parts = Pick<Host, "recordStore" | "site" | "vault" | "accounts" | "log">;

/** Once `signal` is aborted, nothing more is committed through it. */
export function extensionContext(
  parts: Parts,
  flags: ExtensionContext["flags"],
  signal?: AbortSignal,
): ExtensionContext {
  const { recordStore, site, vault, accounts, log } = parts;
  // Every write is validated against the schema that `Kinds` was generated from.
  const typed = <Kinds>(within: WithAccess): Records<Kinds> =>
    storedRecords(recordStore, within) as unknown as Records<Kinds>;
  const asAccount = <T>(account: string, step: (access: Access) => Promise<T>): Promise<T> =>
    withAccess(
      recordStore,
      account,
      signal ? (access) => unlessAborted(signal, () => untilPolled(access, step)) : step,
    );
  const write: ExtensionContext["write"] = (work) =>
    asAccount(OWNER_ACCOUNT, async (access) => {
      const db = await access.work.write(async (transaction) => transaction);
      return work({
        db: untyped(db),
        index: (record, key, texts) => indexRow(db, record, key, texts),
        records: (account = OWNER_ACCOUNT) => typed((step) => step({ ...access, account })),
      });
    });
  return {
    get db() {
      return untyped(recordStore.store.reader);
    },
    write,
    snapshot(work) {
      if (site.database) return write(work);
      return vault.embedded().snapshot((file) => {
        const store = { ...recordStore.store, reader: connect(() => file), shared: new SharedReads() };
        return work(extensionContext({ ...parts, recordStore: { ...recordStore, store } }, flags, signal));
      });
    },
    writeFile: (path, content) => writeFile(parts, resolve(path), content, signal),
    records: (account = OWNER_ACCOUNT) => typed((step) => asAccount(account, step)),
    account: async (name) => (await accounts.find(name)).name,
    now: recordStore.now,
    log,
    flags,
  };
}

/** The embedded store never waits, so a Ctrl-C may be unread when a step ends. Input is polled between two turns. */
async function untilPolled<T>(access: Access, step: (access: Access) => Promise<T>): Promise<T> {
  const result = await step(access);
  await access.work.settle();
  await setImmediate();
  return setImmediate(result);
}

async function writeFile(
  { site, vault }: Parts,
  path: string,
  content: AsyncIterable<string | Uint8Array>,
  signal?: AbortSignal,
) {
  if (vault.hasPassword() && (realpathSync(dirname(path)) + sep).startsWith(realpathSync(site.data) + sep)) {
    throw new ToolError("conflict", `${path} would lie unencrypted in the vault's data folder. Choose another place.`);
  }
  await withDraft(site.data, path, signal, async (draft) => {
    await pipeline(content, createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true }), { signal });
    await rename(draft, path);
  });
}
