import type { RecordDefinition } from "../definition/record.js";
import { cleanMarkup } from "../guards/clean-markup.js";
import { keepSecrets } from "../guards/keep-secrets.js";
import { mask } from "../guards/mask.js";
import { searchTexts } from "../guards/search-texts.js";
import type { Choice } from "../schema/comparison.js";
import { DELETED_AT, ownerColumn } from "../store/layout.js";
import type { Database, Rows } from "../store/tables.js";
import type { Access, RecordStore } from "./access.js";
import { readCursor } from "./cursor.js";
import { visibleRows } from "./row.js";
import type { RowFilter } from "./row-filter.js";
import { inColumns } from "./row-filter.js";

/** The guards inside the stage `run`, which every way to a record's rows meets. */
export const ROW_GUARDS = {
  onlyOwned(recordStore: RecordStore, record: RecordDefinition, account: string): RowFilter {
    if (!record.owned) return [];
    const choice: Choice = [[[ownerColumn(record), "=", account]]];
    return [record.table ? inColumns(recordStore, record, choice) : choice];
  },
  onlyLive: (rows: Rows, record: RecordDefinition): Rows => (record.table ? rows : rows.where(DELETED_AT, "is", null)),
  /** What `{record}` stands for in a query. */
  queried: (access: Access, db: Database, record: RecordDefinition): Rows => visibleRows(access, db, record),
  readCursor,
  keepSecrets,
  cleanMarkup,
  searchTexts,
  mask,
} as const;

export type RowGuards = typeof ROW_GUARDS;
