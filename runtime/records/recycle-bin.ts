import type { RecordDefinition } from "../definition/record.js";
import { hasSearchableText } from "../guards/search-texts.js";
import type { Values } from "../schema/schema.js";
import { assertFits } from "../store/fit.js";
import { DELETED_AT, OWNER, tableOf } from "../store/layout.js";
import { indexRow } from "../store/search-index.js";
import { anyTables, type Database, type Rows } from "../store/tables.js";
import type { Access, RecordStore } from "./access.js";
import { NoSuchRow } from "./no-such-row.js";
import { assertMayTouch, owned, type Row, rowOf } from "./row.js";
import { filtered, normalId } from "./row-filter.js";
import { readFilter } from "./row-rules.js";
import { assertUnique } from "./unique.js";

const ROWS_AT_ONCE = 200;

function binnedRows(access: Access, db: Database, record: RecordDefinition): Rows {
  const rows = anyTables(db).selectFrom(tableOf(record)).selectAll() as Rows;
  return filtered(rows, owned(access, record, readFilter(access, record))).where(
    DELETED_AT,
    ">",
    keptSince(access.recordStore, record),
  );
}

function keptSince(recordStore: RecordStore, { softDelete }: RecordDefinition): string {
  return softDelete?.keepMs === undefined
    ? ""
    : new Date(recordStore.now().getTime() - softDelete.keepMs).toISOString();
}

/** The rows that were deleted last, each with `deletedAt` among its times. */
export function listBin(access: Access, records: readonly RecordDefinition[], limit?: number): Promise<Row[]> {
  return access.work.read(async (db) => {
    const found: Row[] = [];
    for (const record of records.filter(({ softDelete }) => softDelete)) {
      const rows = binnedRows(access, db, record).orderBy(DELETED_AT, "desc");
      for (const columns of await (limit === undefined ? rows : rows.limit(limit)).execute()) {
        found.push(binnedRow(access, record, columns));
      }
    }
    const deletedAt = ({ times }: Row): number => Date.parse(String(times.deletedAt));
    return found.sort((a, b) => deletedAt(b) - deletedAt(a)).slice(0, limit);
  });
}

export async function requireBinned(access: Access, db: Database, record: RecordDefinition, id: string): Promise<Row> {
  const columns =
    record.softDelete &&
    (await binnedRows(access, db, record).where("id", "=", normalId(record, id)).executeTakeFirst());
  if (!columns) throw new NoSuchRow(record, `The recycle bin has no ${record.name} with that id.`);
  return binnedRow(access, record, columns);
}

function binnedRow({ recordStore }: Access, record: RecordDefinition, columns: Values): Row {
  const row = rowOf(recordStore, record, columns);
  return { ...row, times: { ...row.times, deletedAt: columns[DELETED_AT] } };
}

export function restoreRow(access: Access, record: RecordDefinition, id: string): Promise<Row> {
  return access.work.write(async (db) => {
    const row = await requireBinned(access, db, record, id);
    assertMayTouch(access, "delete", row);
    await assertUnique(access, db, row);
    await markDeleted(db, record, row.id, null);
    return row;
  });
}

/** Deletes for good a row that is in the recycle bin. */
export function purgeRow(access: Access, record: RecordDefinition, id: string): Promise<Row> {
  return access.work.write(async (db) => {
    const row = await requireBinned(access, db, record, id);
    assertMayTouch(access, "delete", row);
    await erase(db, record, row.id);
    return row;
  });
}

/** With an `account`, another's row of that id stays. */
export async function erase(db: Database, record: RecordDefinition, id: unknown, account?: string): Promise<void> {
  const row = anyTables(db).deleteFrom(tableOf(record)).where("id", "=", id);
  await (record.owned && account !== undefined ? row.where(OWNER, "=", account) : row).execute();
  if (hasSearchableText(record.fields)) await indexRow(db, record.name, id, []);
}

export async function markDeleted(
  db: Database,
  record: RecordDefinition,
  id: Row["id"],
  at: string | null,
): Promise<void> {
  await anyTables(db)
    .updateTable(tableOf(record))
    .set({ [DELETED_AT]: at })
    .where("id", "=", id)
    .execute();
}

/** Deletes for good what has been in the recycle bin for longer than its record keeps it. */
export async function emptyRecycleBins(recordStore: RecordStore): Promise<void> {
  for (const record of recordStore.named.values()) {
    if (record.softDelete?.keepMs === undefined) continue;
    const cutoff = keptSince(recordStore, record);
    // Small transactions, so that calls get the writer in between.
    for (let removed = ROWS_AT_ONCE; removed === ROWS_AT_ONCE; ) {
      removed = await recordStore.store.writer.transaction().execute(async (db) => {
        await assertFits(recordStore, db);
        const rows = await anyTables(db)
          .selectFrom(tableOf(record))
          .select("id")
          .where(DELETED_AT, "<=", cutoff)
          .limit(ROWS_AT_ONCE)
          .execute();
        for (const { id } of rows) await erase(db, record, id);
        return rows.length;
      });
    }
  }
}
