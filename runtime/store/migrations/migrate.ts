import newerThan from "semver/functions/gt.js";
import type { ExtensionDatabase } from "../../definition/extension.js";
import type { ServerDefinition } from "../../definition/server.js";
import type { Site } from "../../host/host.js";
import { ToolError } from "../../tool-error.js";
import { readMeta, writeMeta } from "../meta.js";
import { createSearchIndex, dropSearchIndex } from "../search-index.js";
import type { Dialect, Store } from "../store.js";
import { ACTIVITY_TABLES, type Database } from "../tables.js";
import { migrateRecordTables } from "./record-tables.js";
import { type StoredRecord, storedRecord } from "./shape.js";
import { createAuditTable, SYSTEM_STEPS } from "./system.js";

/** What a store holds, as it says of itself. */
interface Contents {
  readonly format: number;
  readonly records: readonly StoredRecord[];
  readonly migrations: readonly string[];
  readonly indexed: readonly string[];
}

interface Stored extends Contents {
  /** The server's version at the last migration. A version that changed no table can be rolled back freely. */
  readonly version: string;
}

export interface MigrateOptions {
  readonly site: Site;
  /** The records and fields, as `record.field`, whose data the owner has agreed to lose. */
  readonly drop?: readonly string[];
}

const EMPTY: Stored = { format: 0, records: [], migrations: [], indexed: [], version: "0.0.0" };

/** Brings the store up to the server in one transaction, or refuses and leaves it as it was. */
export async function migrate(store: Store, server: ServerDefinition, options: MigrateOptions): Promise<void> {
  if (await isBehind(store.reader, server)) {
    await store.writer.transaction().execute(async (db) => {
      // Another process may have done it while this one waited for the writer.
      if (await isBehind(db, server)) await catchUp(db, store.dialect, server, options);
    });
  }
  for (const table of ACTIVITY_TABLES) await createAuditTable(store.activity, store.dialect, table);
}

/** Whether `migrate` would change anything. It throws if the store is ahead of the server instead. */
export async function isBehind(db: Database, server: ServerDefinition): Promise<boolean> {
  const { version, ...stored } = await readStored(db);
  const wanted = contentsOf(server);
  if (JSON.stringify(stored) === JSON.stringify(wanted)) return false;
  const isAhead =
    stored.format > wanted.format ||
    stored.migrations.some((name) => !wanted.migrations.includes(name)) ||
    (stored.format > 0 && newerThan(version, server.catalogue.version));
  if (!isAhead) return true;
  throw new ToolError(
    "conflict",
    `This store was written by a newer program (${server.catalogue.name} ${version}, store format ${stored.format}), ` +
      "and is left as it was. Run that version again, or restore the backup from before the upgrade.",
  );
}

function contentsOf({ records, extension }: ServerDefinition): Contents {
  return {
    format: SYSTEM_STEPS.length,
    records: records.filter((record) => !record.table).map(storedRecord),
    migrations: (extension?.migrations ?? []).map(({ name }) => name),
    indexed: extension?.indexed ?? [],
  };
}

async function readStored(db: Database): Promise<Stored> {
  // A new store has no tables. Listing them is left for that case, since it reads every table's columns.
  const text = await readMeta(db, "contents").catch(async (error) => {
    if ((await db.introspection.getTables()).some(({ name }) => name === "tw_meta")) throw error;
    return undefined;
  });
  return text === undefined ? EMPTY : JSON.parse(text);
}

async function catchUp(
  db: Database,
  dialect: Dialect,
  server: ServerDefinition,
  options: MigrateOptions,
): Promise<void> {
  const stored = await readStored(db);
  const wanted = contentsOf(server);
  for (const step of SYSTEM_STEPS.slice(stored.format)) await step(db, dialect);

  const lost = new Set<string>();
  const lose = (name: string) => void (options.drop?.includes(name) || lost.add(name));
  await migrateRecordTables(
    { db, dialect, lose },
    stored.records,
    server.records.filter((record) => !record.table),
  );
  if (lost.size > 0) throw wouldLose([...lost], options);

  for (const name of stored.indexed) if (!wanted.indexed.includes(name)) await dropSearchIndex(db, dialect, name);
  for (const name of wanted.indexed) if (!stored.indexed.includes(name)) await createSearchIndex(db, dialect, name);
  for (const migration of server.extension?.migrations ?? []) {
    if (!stored.migrations.includes(migration.name))
      await migration.up(db as unknown as ExtensionDatabase, dialect.types);
  }
  await writeMeta(db, "contents", JSON.stringify({ ...wanted, version: server.catalogue.version }));
}

function wouldLose(names: readonly string[], { site, drop = [] }: MigrateOptions): ToolError {
  return new ToolError(
    "conflict",
    `The store holds data in ${names.join(", ")}, which this spec does not have, so starting would lose it. ` +
      "The store is as it was. If the store is newer than this spec, run the newer one or restore a backup. " +
      "If it was renamed, add `renamedFrom` with the old name. " +
      `To delete that data for good, run: ${site.commandLine(`migrate --drop ${[...drop, ...names].join(",")}`)}`,
  );
}
