import type { Account, Accounts } from "../access/accounts.js";
import type { ClaimChanges } from "../access/claims.js";
import { digestOf } from "../base/secret-token.js";
import { FieldError } from "../base/tool-error.js";
import type { ExtensionDatabase } from "../definition/extension.js";
import { OWNER_ACCOUNT } from "../definition/identify.js";
import type { ServerDefinition } from "../definition/server.js";
import { hasSearchableText } from "../guards/search-texts.js";
import { fieldsOf } from "../schema/schema.js";
import { assertFits, type Keeper } from "../store/fit.js";
import { OWNER, tableOf } from "../store/layout.js";
import { readMeta, writeMeta } from "../store/meta.js";
import { indexRow, textTable } from "../store/search-index.js";
import { anyTables, type Database } from "../store/tables.js";

// Rows are stored under their account's name, so the end of an account, and the next one of that name, concern them.

type Parts = Keeper & { readonly accounts: Accounts };

/** What removing an account does to its data. */
export interface Belongings {
  /** How many rows of each `owned` record are deleted, with those in the recycle bin. */
  readonly rows: readonly { readonly record: string; readonly count: number }[];
  /** The extension's words on what it deletes. */
  readonly warning?: string;
  readonly leavesData: boolean;
}

const removalKey = ({ login }: Account): string => `removed:${digestOf(login)}`;

/** The runtime deletes nothing from tables that it did not make, nor a shared row that rules may give to a name. */
function leavesData({ records, extension }: ServerDefinition): boolean {
  if (records.some(({ owned, fields }) => !owned && fieldsOf(fields).some(([, { from }]) => from && "account" in from)))
    return true;
  if (extension?.accountData) return false;
  return Boolean(extension?.migrations?.length) || records.some(({ table, owned }) => table && owned);
}

export async function belongingsOf(parts: Keeper, { name }: Account): Promise<Belongings> {
  const { store, server } = parts;
  await assertFits(parts);
  const rows = [];
  for (const record of server.records.filter(({ owned, table }) => owned && !table)) {
    const { count } = await anyTables(store.reader)
      .selectFrom(tableOf(record))
      .select(({ fn }) => fn.countAll().as("count"))
      .where(OWNER, "=", name)
      .executeTakeFirstOrThrow();
    rows.push({ record: record.name, count: Number(count) });
  }
  return { rows, warning: server.extension?.accountData?.warning, leavesData: leavesData(server) };
}

export function removeAccount(parts: Parts, account: Account): Promise<void> {
  return parts.accounts.remove(account, async (db) => {
    await erase(parts, db, account.name);
    await writeMeta(db, removalKey(account), account.name);
  });
}

interface NewAccount {
  readonly name: string;
  readonly password: string;
  readonly role?: string;
  readonly claims?: ClaimChanges;
  /** It gets whatever is still stored under its name. */
  readonly inherits?: boolean;
}

export function addAccount(parts: Parts, { name, password, role, claims, inherits }: NewAccount): Promise<Account> {
  const first = async (db: Database, account: Account): Promise<void> => {
    const earlier = await readMeta(db, removalKey(account));
    if (earlier === undefined) return;
    await db.deleteFrom("tw_meta").where("name", "=", removalKey(account)).execute();
    if (inherits) return;
    // `identify` needs no account, so someone may have been at work under the name since.
    if (leavesData(parts.server) || parts.server.extension?.identify) {
      const advice = "Choose another name, or add it with --inherit on the command line.";
      throw new FieldError(
        "name",
        `A removed account was called ${earlier}, and a new one would get the data that it left. ${advice}`,
        "conflict",
      );
    }
    // A call that was under way at the removal may have written after it.
    await erase(parts, db, earlier);
  };
  return parts.accounts.add(name, password, role, { claims, first });
}

async function erase(parts: Keeper, db: Database, account: string): Promise<void> {
  const { records, extension } = parts.server;
  const tables = anyTables(db);
  await assertFits(parts, db);
  await extension?.accountData?.remove(account, {
    db: db as unknown as ExtensionDatabase,
    index: (record, key, texts) => indexRow(db, record, key, texts),
  });
  for (const record of records.filter(({ table }) => !table)) {
    const table = tableOf(record);
    if (!record.owned) {
      // A shared row notes who made it, and would be that name's if the record became `owned`.
      await tables
        .updateTable(table)
        .set({ [OWNER]: OWNER_ACCOUNT })
        .where(OWNER, "=", account)
        .execute();
      continue;
    }
    if (hasSearchableText(record.fields)) {
      const ids = tables.selectFrom(table).select("id").where(OWNER, "=", account);
      await tables.deleteFrom(textTable(record.name)).where("id", "in", ids).execute();
    }
    await tables.deleteFrom(table).where(OWNER, "=", account).execute();
  }
}
