import newerThan from "semver/functions/gt.js";
import { ToolError } from "../../base/tool-error.js";
import type { ExtensionDatabase } from "../../definition/extension.js";
import type { ServerDefinition } from "../../definition/server.js";
import { LOOKS_LIKE_REVISION } from "../../schema/condition.js";
import { writeMeta } from "../meta.js";
import { createSearchIndex, dropSearchIndex } from "../search-index.js";
import type { Dialect, Store } from "../store.js";
import { ACTIVITY_TABLES, type Database } from "../tables.js";
import { checkAttachments, dropAttached } from "./attachments.js";
import { checkRows } from "./check-rows.js";
import { type Consent, requireConsent } from "./consent.js";
import { contentsOf, isSame, type Making, readStored, readTableSecrets, type Stored } from "./contents.js";
import { checkFieldNames } from "./names.js";
import { type Plan, planOf } from "./plan.js";
import { type Step, tableSteps } from "./record-tables.js";
import { dropAside, takeBackCopies } from "./set-aside.js";
import { createAuditTable, SYSTEM_STEPS } from "./system.js";
import { findUnmasked, hasSameSecrets, secretChanges, unindexSecrets } from "./table-secrets.js";

export interface MigrateOptions extends Consent {
  /** Leaves a store that has had a migration as it is. */
  readonly onlyIfNew?: boolean;
}

/** Once tables are half changed, their rows have been checked and can no longer be. */
const NO_CHANGE: Plan = { created: [], changed: [], removed: [] };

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
  const secrets = await readTableSecrets(store.reader, stored);
  if (isSame(stored, wanted) && !making && !aside && hasSameSecrets(secrets, server)) return false;
  const isAhead =
    stored.format > wanted.format ||
    stored.migrations.some((name) => !wanted.migrations.includes(name)) ||
    (making && !isSame(Array.isArray(making) ? making : making.records, wanted.records)) ||
    // This program cannot tell which values a later revision masks.
    [...stored.records, ...secrets].some(({ looksLike = 0 }) => looksLike > LOOKS_LIKE_REVISION) ||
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
  const pending = (server.extension?.migrations ?? []).filter(({ name }) => !stored.migrations.includes(name));
  const drops = pending.flatMap((migration) => migration.drops ?? []);
  const secrets = secretChanges(await readTableSecrets(db, stored), server);

  checkFieldNames(dialect, plan);
  if (Array.isArray(stored.making)) await takeBackCopies(db, dialect, plan);
  const begun = Array.isArray(stored.making) ? undefined : stored.making;
  const { lost, unmasked, rewritten } = await checkRows(db, dialect, begun ? NO_CHANGE : plan);
  const alsoUnmasked = await findUnmasked(db, dialect, secrets.replaced, server);
  requireConsent(options, { drop: [...lost], unmask: [...unmasked, ...alsoUnmasked] });
  await checkAttachments(db, dialect, begun ? NO_CHANGE : plan, { drops, rewritten });

  const searched = [...stored.records.map(({ name }) => name), ...stored.indexed];
  for (const step of SYSTEM_STEPS.slice(stored.format)) await step(db, dialect, searched);
  await dropAside(db, stored.aside ?? []);
  for (const secret of secrets.added) {
    const record = server.records.find(({ name }) => name === secret.record);
    if (record && stored.indexed.includes(record.name)) await unindexSecrets(db, dialect, secret, record);
  }
  await writeMeta(db, "tableSecrets", JSON.stringify(secrets.next));

  const steps: Step[] = [() => dropAttached(db, dialect, stored.records, drops), ...tableSteps(db, dialect, plan)];
  let making: Making = begun ?? { records: wanted.records, stepsDone: 0, rewritten: [...rewritten], paused: [] };
  for (const step of steps.slice(making.stepsDone)) {
    await note({ format: wanted.format, making, aside: undefined });
    making = { ...making, ...(await step(making)), stepsDone: making.stepsDone + 1 };
  }
  await note({ records: wanted.records, making: undefined });

  for (const name of stored.indexed) if (!wanted.indexed.includes(name)) await dropSearchIndex(db, dialect, name);
  for (const name of wanted.indexed) if (!stored.indexed.includes(name)) await createSearchIndex(db, dialect, name);
  await note({ indexed: wanted.indexed });
  for (const { name, up } of pending) {
    await up(db as unknown as ExtensionDatabase, dialect.types);
    await note({ migrations: [...stored.migrations, name] });
  }
  await note(wanted);
}
