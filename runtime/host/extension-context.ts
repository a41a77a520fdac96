import { findAccount } from "../access/accounts.js";
import type { ExtensionContext, ExtensionDatabase } from "../definition/extension.js";
import { indexRow } from "../store/search-index.js";
import type { Database } from "../store/tables.js";
import type { Host } from "./host.js";

const untyped = (db: Database): ExtensionDatabase => db as unknown as ExtensionDatabase;

export function extensionContext(host: Host, flags: ExtensionContext["flags"] = host.flags): ExtensionContext {
  return {
    db: untyped(host.store.reader),
    write: (work) =>
      host.store.writer
        .transaction()
        .execute((db) => work({ db: untyped(db), index: (record, key, texts) => indexRow(db, record, key, texts) })),
    account: async (name) => (await findAccount(host, name)).name,
    now: host.now,
    log: host.log,
    flags,
  };
}
