import { type CreateIndexBuilder, sql } from "kysely";
import { digestOf } from "../../base/secret-token.js";
import { own } from "../../schema/schema.js";
import { comparedColumn, DELETED_AT, hasMatchColumn, matchColumn, OWNER, sortColumn, tableOf } from "../layout.js";
import type { Dialect } from "../store.js";
import type { Database } from "../tables.js";
import { columnType } from "./columns.js";
import type { StoredRecord } from "./shape.js";

/** With the account, the order and the id, this many fill the 3,072 bytes that MySQL gives an index. */
const MOST_MATCHED = 2;
/** PostgreSQL cuts a longer name. */
const NAME_LENGTH = 63;

/** Each shape has its own, since a table gets its new indexes before it loses the old, which a foreign key may need. */
export function indexNames(record: StoredRecord): string[] {
  const version = digestOf(JSON.stringify(record)).slice(0, 8);
  return (record.indexes ?? []).map((_, number) => `${tableOf(record)}__${number}_${version}`.slice(0, NAME_LENGTH));
}

/** Gives a table the indexes of `record` in the place of those of `source`. It can be run again. */
export async function replaceIndexes(
  db: Database,
  dialect: Dialect,
  record: StoredRecord,
  source?: StoredRecord,
): Promise<void> {
  const [table, wanted, old] = [tableOf(record), indexNames(record), source ? indexNames(source) : []];
  const present = await dialect.attachments(db, table);
  for (const [number, name] of wanted.entries()) {
    if (present.some((each) => each.name === name)) continue;
    await covering(dialect, record, record.indexes?.[number] ?? [], db.schema.createIndex(name).on(table)).execute();
  }
  for (const { name, drop } of present) {
    if (drop && old.includes(name) && !wanted.includes(name)) await sql.raw(drop).execute(db);
  }
}

function covering(
  dialect: Dialect,
  record: StoredRecord,
  fields: readonly string[],
  index: CreateIndexBuilder,
): CreateIndexBuilder {
  const columns = fields.map((name, at) => {
    if (at === fields.length - 1) return sortColumn(record, name);
    return hasMatchColumn(record, name) ? matchColumn(name) : comparedColumn(record, name);
  });
  const long = columns.find((name) => {
    const field = own(record.fields.properties, name);
    return field !== undefined && columnType(field) === "text";
  });
  if (long && dialect.indexLongText) return dialect.indexLongText(index, long);
  const all = [
    record.owned ? OWNER : [],
    DELETED_AT,
    columns.slice(0, -1).slice(0, MOST_MATCHED),
    columns.slice(-1),
    "id",
  ];
  return index.columns([...new Set(all.flat())]);
}
