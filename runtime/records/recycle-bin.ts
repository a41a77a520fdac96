import { hasSearchableText } from "../guards/search-texts.js";
import type { Host } from "../host/host.js";
import { DELETED_AT, tableOf } from "../store/layout.js";
import { indexRow } from "../store/search-index.js";
import { anyTables } from "../store/tables.js";

const ROWS_AT_ONCE = 200;

/** Deletes for good what has been in the recycle bin for longer than its record keeps it. */
export async function emptyRecycleBins(host: Host): Promise<void> {
  for (const record of host.server.records) {
    const keepMs = record.softDelete?.keepMs;
    if (keepMs === undefined) continue;
    const cutoff = new Date(host.now().getTime() - keepMs).toISOString();
    // Small transactions, so that calls get the writer in between.
    for (let removed = ROWS_AT_ONCE; removed === ROWS_AT_ONCE; ) {
      removed = await host.store.writer.transaction().execute(async (db) => {
        const table = tableOf(record);
        const rows = await anyTables(db)
          .selectFrom(table)
          .select("id")
          .where(DELETED_AT, "<=", cutoff)
          .limit(ROWS_AT_ONCE)
          .execute();
        for (const { id } of rows) {
          await anyTables(db).deleteFrom(table).where("id", "=", id).execute();
          if (hasSearchableText(record.fields)) await indexRow(db, record.name, id, []);
        }
        return rows.length;
      });
    }
  }
}
