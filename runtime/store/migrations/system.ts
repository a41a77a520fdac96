import { randomBytes } from "node:crypto";
import type { ColumnDefinitionBuilder } from "kysely";
import { writeMeta } from "../meta.js";
import type { Dialect } from "../store.js";
import type { Database } from "../tables.js";
import { unaccentIndex } from "./unaccent-index.js";

/** `searched` names the records that may have a search index. */
type Step = (db: Database, dialect: Dialect, searched: readonly string[]) => Promise<void>;

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().primaryKey();

/**
 * The steps that build the runtime's own tables. A store's format is the number of them that it has had.
 * Each can be run again after an interruption.
 */
export const SYSTEM_STEPS: readonly Step[] = [
  async (db, dialect) => {
    const { key, text, integer } = dialect.types;
    const table = (name: string) => db.schema.createTable(name).ifNotExists();
    await table("tw_meta").addColumn("name", key, primary).addColumn("value", text, required).execute();
    await writeMeta(db, "cursorKey", randomBytes(32).toString("hex"));
    await table("tw_accounts")
      .addColumn("login", key, primary)
      .addColumn("name", key, required)
      .addColumn("role", key, required)
      .addColumn("passwordHash", text, required)
      .addColumn("createdAt", key, required)
      .execute();
    await table("tw_tokens")
      .addColumn("id", key, primary)
      .addColumn("digest", key, (column) => column.notNull().unique())
      .addColumn("prefix", key, required)
      .addColumn("account", key, required)
      .addColumn("name", key, required)
      .addColumn("role", key, required)
      .addColumn("createdAt", key, required)
      .addColumn("expiresAt", key, required)
      .addColumn("lastUsedAt", key)
      .addColumn("revokedAt", key)
      .addUniqueConstraint("tw_tokens__account", ["account", "id"])
      .execute();
    await table("tw_rates")
      .addColumn("digest", key, primary)
      .addColumn("used", integer, required)
      .addColumn("ends", integer, required)
      .execute();
    await table("tw_clients")
      .addColumn("id", key, primary)
      .addColumn("name", key, required)
      .addColumn("path", text, required)
      .addColumn("status", key, required)
      .addColumn("role", key)
      .addColumn("edits", text, required)
      .addColumn("createdAt", key, required)
      .execute();
    await table("tw_sessions")
      .addColumn("digest", key, primary)
      .addColumn("kind", key, required)
      .addColumn("account", key, required)
      .addColumn("expiresAt", key, required)
      .execute();
    await table("tw_switches").addColumn("name", key, primary).addColumn("isOn", integer, required).execute();
    await createAuditTable(db, dialect, "tw_audit_writes");
  },
  async (db, dialect, searched) => {
    for (const record of searched) await unaccentIndex(db, dialect, record);
    await createAuditTable(db, dialect, "tw_audit_writes");
    const { key, shortKey, text } = dialect.types;
    for (const table of ["tw_accounts", "tw_tokens", "tw_clients"]) {
      if ((await dialect.columnsOf(db, table)).includes("claims")) continue;
      await db.schema.alterTable(table).addColumn("claims", text).execute();
    }
    await db.schema
      .createTable("tw_approvals")
      .ifNotExists()
      .addColumn("id", shortKey, primary)
      .addColumn("digest", shortKey, required)
      .addColumn("status", shortKey, required)
      .addColumn("account", key, required)
      .addColumn("caller", text, required)
      .addColumn("tool", key, required)
      .addColumn("arguments", text, required)
      .addColumn("question", text, required)
      .addColumn("expiresAt", shortKey, required)
      .addUniqueConstraint("tw_approvals__digest", ["digest", "id"])
      .execute();
  },
];

export async function createAuditTable(db: Database, dialect: Dialect, name: string): Promise<void> {
  const { key, text, integer } = dialect.types;
  await dialect
    .withSequence(db.schema.createTable(name).ifNotExists())
    .addColumn("time", key, required)
    .addColumn("tick", integer, required)
    .addColumn("account", key, required)
    .addColumn("caller", key, required)
    .addColumn("tool", key, required)
    .addColumn("target", key, required)
    .addColumn("outcome", key, required)
    .addColumn("reason", text, required)
    .execute();
  // The first release had neither, and its activity file and its waiting entries have no format of their own.
  const present = await dialect.columnsOf(db, name);
  for (const [column, type] of [
    ["durationMs", dialect.types.number],
    ["requestId", key],
  ] as const) {
    if (present.includes(column)) continue;
    await db.schema
      .alterTable(name)
      .addColumn(column, type)
      .execute()
      .catch(async (error) => {
        // Another replica may have come first.
        if (!(await dialect.columnsOf(db, name)).includes(column)) throw error;
      });
  }
}
