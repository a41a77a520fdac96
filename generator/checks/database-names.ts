import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";
import { someField } from "../language/field.js";
import type { DraftRecord } from "../language/record.js";

/** The columns that each database keeps for itself. SQLite lets a table have its own `rowid`. */
const OWN_COLUMNS = {
  PostgreSQL: /^(tableoid|ctid|xmin|xmax|cmin|cmax)$/,
  MySQL: /^(db_row_id|db_trx_id|db_roll_ptr|fts_doc_id)$/i,
};

/**
 * PostgreSQL names an index or a sequence after its table, and no table can then have that name. It adds a number
 * while a migration holds the old table too. A record's search table alone has the last two.
 */
const DERIVED = /^(?<base>.+)_(?<suffix>pkey|id_key|seq_seq)\d?$/;

/** These are warnings, since such a spec works on the other two databases, and may never meet the third. */
export function checkDatabaseNames({ records }: Draft, report: Reporter): void {
  for (const record of records.values()) {
    if (record.spec.table || report.isLost([...record.path, "table"])) continue;
    for (const { name, path } of record.declared.fields) {
      const [database] = Object.entries(OWN_COLUMNS).find(([, names]) => names.test(name)) ?? [];
      const taken = "a column of its own";
      if (database) report.atKey(path, "database-rejects", { noun: "field", name, database, taken });
    }
    const { base = "", suffix } = DERIVED.exec(record.name)?.groups ?? {};
    const other = records.get(base);
    if (!other || other.spec.table || (suffix !== "pkey" && ![record, other].every(isSearched))) continue;
    const taken = `a part of the record ${quote(base)}`;
    report.atKey(record.path, "database-rejects", { noun: "record", name: record.name, database: "PostgreSQL", taken });
  }
}

function isSearched({ declared }: DraftRecord): boolean {
  return someField(declared.fields, ({ spec }) => spec.searchable);
}
