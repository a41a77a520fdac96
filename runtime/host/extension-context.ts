import { findAccount } from "../access/accounts.js";
import type { ExtensionContext, ExtensionDatabase } from "../definition/extension.js";
import type { Records } from "../definition/records.js";
import { OWNER_ACCOUNT } from "../records/access.js";
import { type Lend, storedRecords, withAccess } from "../records/stored-records.js";
import { indexRow } from "../store/search-index.js";
import type { Database } from "../store/tables.js";
import type { Host } from "./host.js";

const untyped = (db: Database): ExtensionDatabase => db as unknown as ExtensionDatabase;

export function extensionContext(host: Host, flags: ExtensionContext["flags"] = host.flags): ExtensionContext {
  // Every write is validated against the schema that `Kinds` was generated from.
  const typed = <Kinds>(lend: Lend): Records<Kinds> => storedRecords(host, lend) as unknown as Records<Kinds>;
  return {
    get db() {
      return untyped(host.store.reader);
    },
    write: (work) =>
      withAccess(host, OWNER_ACCOUNT, async (access) => {
        const db = await access.work.write(async (transaction) => transaction);
        return work({
          db: untyped(db),
          index: (record, key, texts) => indexRow(db, record, key, texts),
          records: (account = OWNER_ACCOUNT) => typed((step) => step({ ...access, account })),
        });
      }),
    records: (account = OWNER_ACCOUNT) => typed((step) => withAccess(host, account, step)),
    account: async (name) => (await findAccount(host, name)).name,
    now: host.now,
    log: host.log,
    flags,
  };
}
