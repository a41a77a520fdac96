import { withoutAccents } from "../../text/search-form.js";
import { putIndexText, textTable } from "../search-index.js";
import type { Dialect } from "../store.js";
import type { Database } from "../tables.js";
import { rowsOf } from "./rows-of.js";

/** Format 1 indexed text with its accents. The index itself is read, since an extension chose the texts of its rows. */
export async function unaccentIndex(db: Database, dialect: Dialect, record: string): Promise<void> {
  const table = textTable(record);
  if (!(await dialect.hasTable(db, table))) return;
  for await (const row of rowsOf(db, dialect, { table, keys: ["id"], columns: ["text"], long: ["text"] })) {
    const text = withoutAccents(String(row.text));
    if (text !== row.text) await putIndexText(db, record, String(row.id), text);
  }
}
