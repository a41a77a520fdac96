import { createWriteStream, realpathSync } from "node:fs";
import { rename } from "node:fs/promises";
import { dirname, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { setImmediate } from "node:timers/promises";
import { findAccount } from "../access/accounts.js";
import type { ExtensionContext, ExtensionDatabase } from "../definition/extension.js";
import type { Records } from "../definition/records.js";
import { type Access, OWNER_ACCOUNT } from "../records/access.js";
import { type Lend, storedRecords, withAccess } from "../records/stored-records.js";
import { connect } from "../store/dialects/sqlite-connection.js";
import { withDraft } from "../store/drafts.js";
import { indexRow } from "../store/search-index.js";
import { SharedReads } from "../store/shared-reads.js";
import type { Database } from "../store/tables.js";
import { ToolError } from "../tool-error.js";
import type { Host } from "./host.js";
import { withStore } from "./with-store.js";

const untyped = (db: Database): ExtensionDatabase => db as unknown as ExtensionDatabase;

/** Once `signal` is aborted, nothing more is committed through it. */
export function extensionContext(
  host: Host,
  flags: ExtensionContext["flags"] = host.flags,
  signal?: AbortSignal,
): ExtensionContext {
  // Every write is validated against the schema that `Kinds` was generated from.
  const typed = <Kinds>(lend: Lend): Records<Kinds> => storedRecords(host, lend) as unknown as Records<Kinds>;
  const lend = <T>(account: string, step: (access: Access) => Promise<T>): Promise<T> =>
    withAccess(host, account, signal ? (access) => unlessAborted(signal, access, step) : step);
  const write: ExtensionContext["write"] = (work) =>
    lend(OWNER_ACCOUNT, async (access) => {
      const db = await access.work.write(async (transaction) => transaction);
      return work({
        db: untyped(db),
        index: (record, key, texts) => indexRow(db, record, key, texts),
        records: (account = OWNER_ACCOUNT) => typed((step) => step({ ...access, account })),
      });
    });
  return {
    get db() {
      return untyped(host.store.reader);
    },
    write,
    snapshot(work) {
      if (host.database) return write(work);
      return host.vault.embedded().snapshot((file) => {
        const still = withStore(host, { reader: connect(() => file), shared: new SharedReads() });
        return work(extensionContext(still, flags, signal));
      });
    },
    writeFile: (path, content) => writeFile(host, resolve(path), content, signal),
    records: (account = OWNER_ACCOUNT) => typed((step) => lend(account, step)),
    account: async (name) => (await findAccount(host, name)).name,
    now: host.now,
    log: host.log,
    flags,
  };
}

/** Stops waiting for `step` when the signal is aborted, so that one which ignores it still gives the writer back. */
function unlessAborted<T>(signal: AbortSignal, access: Access, step: (access: Access) => Promise<T>): Promise<T> {
  const finish = async (): Promise<T> => {
    signal.throwIfAborted();
    const result = await step(access);
    await access.work.settle();
    // The embedded store never waits, so a Ctrl-C may be unread yet. Input is polled between two of these turns.
    await setImmediate();
    return setImmediate(result);
  };
  let stop = (): void => {};
  return new Promise<T>((resolve, reject) => {
    stop = () => reject(signal.reason);
    signal.addEventListener("abort", stop);
    finish().then(resolve, reject);
  }).finally(() => signal.removeEventListener("abort", stop));
}

async function writeFile(host: Host, path: string, content: AsyncIterable<string | Uint8Array>, signal?: AbortSignal) {
  if (host.vault.hasPassword() && (realpathSync(dirname(path)) + sep).startsWith(realpathSync(host.data) + sep)) {
    throw new ToolError("conflict", `${path} would lie unencrypted in the vault's data folder. Choose another place.`);
  }
  await withDraft(host.data, path, signal, async (draft) => {
    await pipeline(content, createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true }), { signal });
    await rename(draft, path);
  });
}
