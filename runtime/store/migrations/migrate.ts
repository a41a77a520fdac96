import newerThan from "semver/functions/gt.js";
import type { ExtensionDatabase } from "../../definition/extension.js";
import type { ServerDefinition } from "../../definition/server.js";
import type { Site } from "../../host/host.js";
import { ToolError } from "../../tool-error.js";
import { writeMeta } from "../meta.js";
import { createSearchIndex, dropSearchIndex } from "../search-index.js";
import type { Dialect, Store } from "../store.js";
import { ACTIVITY_TABLES, type Database } from "../tables.js";
import { findLosses } from "./check-rows.js";
import { contentsOf, isSame, readStored, type Stored } from "./contents.js";
import { planOf } from "./plan.js";
import { dropAside, dropUnfinished, makeTables } from "./record-tables.js";
import { createAuditTable, SYSTEM_STEPS } from "./system.js";

export interface MigrateOptions {
  readonly site: Site;
  /** The records and fields, as `record.field`, whose data the owner has agreed to lose. */
  readonly drop?: readonly string[];
  /** Leaves a store that has had a migration as it is. */
  readonly onlyIfNew?: boolean;
}

/** Brings the store up to the server, or refuses and leaves it as it was. */
export async function migrate(store: Store, server: ServerDefinition, options: MigrateOptions): Promise<void> {
  const { dialect } = store;
  const createActivityTables = async (): Promise<void> => {
    for (const table of ACTIVITY_TABLES) await createAuditTable(store.activity, dialect, table);
  };
  // The embedded store's activity file may have been deleted, which loses only its entries.
  if (!(await isBehind(store, server))) return createActivityTables();
  await store.writer.transaction().execute(async (db) => {
    // Another process may have done it while this one waited for the writer.
    if (!(await isBehind({ reader: db, dialect }, server))) return;
    if (options.onlyIfNew && (await readStored(db, dialect)).format > 0) return;
    await createActivityTables();
    await catchUp(db, dialect, server, options);
  });
}

/** Whether `migrate` would change anything. It throws if the store is ahead of the server instead. */
export async function isBehind(store: Pick<Store, "reader" | "dialect">, server: ServerDefinition): Promise<boolean> {
  const { version, making, aside, ...stored } = await readStored(store.reader, store.dialect);
  const wanted = contentsOf(server);
  if (isSame(stored, wanted) && !making && !aside) return false;
  const isAhead =
    stored.format > wanted.format ||
    stored.migrations.some((name) => !wanted.migrations.includes(name)) ||
    (making && !isSame(making, wanted.records)) ||
    (stored.format > 0 && newerThan(version, server.catalogue.version));
  if (!isAhead) return true;
  throw new ToolError(
    "conflict",
    `This store was written by a newer program (${server.catalogue.name} ${version}, store format ${stored.format}) ` +
      "or by another server, and is left as it was. Run that version again, or restore the backup from before the upgrade.",
  );
}

/**
 * It is one transaction, but on MySQL each change of a table commits what came before. So it refuses before its first
 * change, and notes how far it is, from where the next start goes on if this one is interrupted.
 */
async function catchUp(db: Database, dialect: Dialect, server: ServerDefinition, options: MigrateOptions) {
  let stored = await readStored(db, dialect);
  const note = (reached: Partial<Stored>): Promise<void> => {
    stored = { ...stored, ...reached, version: server.catalogue.version };
    return writeMeta(db, "contents", JSON.stringify(stored));
  };
  const wanted = contentsOf(server);
  const plan = planOf(
    stored.records,
    server.records.filter((record) => !record.table),
  );

  if (stored.making) {
    await dropUnfinished(db, dialect, plan);
  } else {
    const lost = (await findLosses(db, plan)).filter((name) => !options.drop?.includes(name));
    if (lost.length > 0) throw wouldLose(lost, options);
  }
  for (const step of SYSTEM_STEPS.slice(stored.format)) await step(db, dialect);
  await dropAside(db, stored.aside ?? []);
  await note({ format: wanted.format, making: wanted.records, aside: undefined });
  await makeTables(db, dialect, plan);
  await note({ records: wanted.records, making: undefined, aside: plan.retired });
  await dropAside(db, plan.retired);

  for (const name of stored.indexed) if (!wanted.indexed.includes(name)) await dropSearchIndex(db, dialect, name);
  for (const name of wanted.indexed) if (!stored.indexed.includes(name)) await createSearchIndex(db, dialect, name);
  await note({ indexed: wanted.indexed, aside: undefined });
  for (const { name, up } of server.extension?.migrations ?? []) {
    if (stored.migrations.includes(name)) continue;
    await up(db as unknown as ExtensionDatabase, dialect.types);
    await note({ migrations: [...stored.migrations, name] });
  }
  await note(wanted);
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
