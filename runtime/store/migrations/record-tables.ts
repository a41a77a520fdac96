import { sql } from "kysely";
import type { RecordDefinition } from "../../definition/record.js";
import { hasSearchableText, searchTexts } from "../../guards/search-texts.js";
import { DELETED_AT, decodeFields, OWNER, tableOf } from "../layout.js";
import { longFields } from "../light-rows.js";
import { createSearchIndex, dropSearchIndex, indexRow, textTable } from "../search-index.js";
import type { Dialect, Trigger } from "../store.js";
import { anyTables, type Database } from "../tables.js";
import { migratedValues } from "./check-rows.js";
import { type ColumnChanges, changedColumns, columnChanges, columnsOf } from "./columns.js";
import type { Making } from "./contents.js";
import { replaceIndexes } from "./indexes.js";
import { assertMade } from "./names.js";
import type { Change, Plan } from "./plan.js";
import { rowsOf } from "./rows-of.js";
import { storedRecord } from "./shape.js";

/**
 * What it returns is noted along with the count of the steps that are done. MySQL may have run a step whose note was
 * then lost, so each can be run twice in a row.
 */
// biome-ignore lint/suspicious/noConfusingVoidType: most steps have nothing to note.
export type Step = (making: Making) => Promise<Partial<Making> | void>;

/** A table is altered and never replaced, so it keeps whatever others have put on it, granted on it or pointed at it. */
export function tableSteps(db: Database, dialect: Dialect, { created, changed, removed }: Plan): Step[] {
  return [
    ...removed.map((old) => async () => {
      await dropSearchIndex(db, dialect, old.name);
      await db.schema.dropTable(tableOf(old)).ifExists().execute();
    }),
    ...changed.flatMap((change) => alterSteps(db, dialect, change)),
    ...created.map((record) => () => createTable(db, dialect, record)),
  ];
}

async function createTable(db: Database, dialect: Dialect, record: RecordDefinition): Promise<void> {
  const { key, shortKey } = dialect.types;
  let table = db.schema
    .createTable(tableOf(record))
    .ifNotExists()
    .addColumn("id", shortKey, (column) => column.notNull().primaryKey())
    .addColumn("createdAt", shortKey, (column) => column.notNull())
    .addColumn("updatedAt", shortKey, (column) => column.notNull())
    // Every record has these two, so that turning `owned` or `softDelete` on or off loses nothing.
    .addColumn(OWNER, key, (column) => column.notNull())
    .addColumn(DELETED_AT, shortKey);
  for (const [name, type] of columnsOf(record)) table = table.addColumn(name, dialect.types[type]);
  await table.execute();
  await assertMade(db, dialect, tableOf(record), OWNER);
  await fitSearchIndex(db, dialect, record);
  await replaceIndexes(db, dialect, storedRecord(record));
}

async function fitSearchIndex(db: Database, dialect: Dialect, { name, fields }: RecordDefinition): Promise<void> {
  if (!hasSearchableText(fields)) return dropSearchIndex(db, dialect, name);
  if (!(await dialect.hasTable(db, textTable(name)))) await createSearchIndex(db, dialect, name);
  await assertMade(db, dialect, textTable(name), "text");
}

function alterSteps(db: Database, dialect: Dialect, { source, record }: Change): Step[] {
  const table = tableOf(record);
  const changes = columnChanges(dialect, source, record);
  const alter = db.schema.alterTable(table);
  const has = async (column: string): Promise<boolean> => (await dialect.columnsOf(db, table)).includes(column);
  const run = async (triggers: readonly Trigger[], action: "pause" | "resume"): Promise<void> => {
    for (const statement of triggers.flatMap((trigger) => trigger[action])) await sql.raw(statement).execute(db);
  };

  return [
    async () => {
      if (await dialect.hasTable(db, table)) return;
      await dropSearchIndex(db, dialect, source.name);
      await db.schema.alterTable(tableOf(source)).renameTo(table).execute();
    },
    ...[...changes.going, ...changes.kept]
      .filter(([from, to]) => from !== to)
      .map(([from, to]) => async () => {
        if (!(await has(to))) await alter.renameColumn(from, to).execute();
      }),
    ...[...changes.added].map(([name, type]) => async () => {
      if (!(await has(name))) await alter.addColumn(name, dialect.types[type]).execute();
    }),
    () => fitSearchIndex(db, dialect, record),
    async ({ rewritten }) => ({
      paused: rewritten.includes(record.name) ? await dialect.updateTriggers(db, table) : [],
    }),
    ({ paused }) => run(paused, "pause"),
    // This step changes no table, so it commits together with its note.
    () => rewriteRows(db, dialect, { source, record }, changes),
    ({ paused }) => run(paused, "resume"),
    () => replaceIndexes(db, dialect, storedRecord(record), source),
    ...[...changes.going.values()].map((name) => async () => {
      if (await has(name)) await alter.dropColumn(name).execute();
    }),
  ];
}

async function rewriteRows(
  db: Database,
  dialect: Dialect,
  { source, record }: Change,
  changes: ColumnChanges,
): Promise<void> {
  const table = tableOf(record);
  const places = new Map([...changes.kept, ...changes.going]);
  const long = longFields(source.fields).map((name) => places.get(name) as string);
  for await (const moved of rowsOf(db, dialect, { table, keys: ["id"], columns: [OWNER, ...places.values()], long })) {
    const row = Object.fromEntries([...places].map(([name, place]) => [name, moved[place]]));
    const values = migratedValues(source, record, moved, decodeFields(source, row));
    const columns = changedColumns(changes, row, record, values);
    if (Object.keys(columns).length > 0) {
      await anyTables(db).updateTable(table).set(columns).where("id", "=", moved.id).execute();
    }
    if (hasSearchableText(record.fields)) await indexRow(db, record.name, moved.id, searchTexts(record.fields, values));
  }
}
