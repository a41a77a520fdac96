import type { RecordDefinition } from "../definition/record.js";
import { cleanMarkup } from "../guards/clean-markup.js";
import { keepSecrets } from "../guards/keep-secrets.js";
import { mask } from "../guards/mask.js";
import { searchTexts } from "../guards/search-texts.js";
import type { Choice } from "../schema/comparison.js";
import { DELETED_AT, ownerColumn } from "../store/layout.js";
import type { Rows } from "../store/tables.js";
import type { Access, RecordStore } from "./access.js";
import { readCursor } from "./cursor.js";
import { owned } from "./row.js";
import type { RowFilter } from "./row-filter.js";
import { inColumns } from "./row-filter.js";
import { readFilter } from "./row-rules.js";

/** The guards inside the stage `run`, which every way to a record's rows meets. */
export const ROW_GUARDS = {
  onlyOwned(recordStore: RecordStore, record: RecordDefinition, account: string): RowFilter {
    if (!record.owned) return [];
    const choice: Choice = [[[ownerColumn(record), "=", account]]];
    return [record.table ? inColumns(recordStore, record, choice) : choice];
  },
  onlyLive: (rows: Rows, record: RecordDefinition): Rows => (record.table ? rows : rows.where(DELETED_AT, "is", null)),
  /** The rows that `{record}` stands for in a query. */
  queried: (access: Access, record: RecordDefinition): RowFilter => owned(access, record, readFilter(access, record)),
  readCursor,
  keepSecrets,
  cleanMarkup,
  searchTexts,
  mask,
} as const;

export type RowGuards = typeof ROW_GUARDS;
