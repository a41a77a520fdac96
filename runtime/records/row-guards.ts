import type { RecordDefinition } from "../definition/record.js";
import { cleanMarkup } from "../guards/clean-markup.js";
import { keepSecrets } from "../guards/keep-secrets.js";
import { mask } from "../guards/mask.js";
import { searchTexts } from "../guards/search-texts.js";
import { DELETED_AT, ownerColumn } from "../store/layout.js";
import type { Rows } from "../store/tables.js";
import { readCursor } from "./cursor.js";

/** The guards inside the stage `run`, which every way to a record's rows meets. */
export const ROW_GUARDS = {
  onlyOwned: (rows: Rows, record: RecordDefinition, account: string): Rows =>
    record.owned ? rows.where(ownerColumn(record), "=", account) : rows,
  onlyLive: (rows: Rows, record: RecordDefinition): Rows => (record.table ? rows : rows.where(DELETED_AT, "is", null)),
  readCursor,
  keepSecrets,
  cleanMarkup,
  searchTexts,
  mask,
} as const;

export type RowGuards = typeof ROW_GUARDS;
