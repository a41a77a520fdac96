import type { RecordDefinition } from "../definition/record.js";
import { DELETED_AT, ownerColumn } from "../store/layout.js";
import type { Rows } from "../store/tables.js";

export function onlyOwned(rows: Rows, record: RecordDefinition, account: string): Rows {
  return record.owned ? rows.where(ownerColumn(record), "=", account) : rows;
}

export function onlyLive(rows: Rows, record: RecordDefinition): Rows {
  return record.table ? rows : rows.where(DELETED_AT, "is", null);
}
