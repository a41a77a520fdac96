import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import type { RecordDefinition } from "../definition/record.js";
import { hasSearchableText } from "../guards/search-texts.js";
import { fieldsOf, own, type Scalar } from "../schema/schema.js";
import { encodeValue, instant, isInstant, keyColumn, sortColumn, tableOf } from "../store/layout.js";
import { matchesQuery } from "../store/search-index.js";
import type { Database, Rows } from "../store/tables.js";
import { fold } from "../text/fold.js";
import type { Access } from "./access.js";
import type { Position } from "./cursor.js";
import { normalId, type Row, rowOf, visibleRows } from "./row.js";

const SCANNED_AT_ONCE = 200;

export type Comparison = readonly [field: string, operator: "=" | ">=" | "<=", value: Scalar];

export interface Selection {
  /** A field's name, with `-` before it for descending order. */
  readonly order: string;
  readonly comparisons: readonly Comparison[];
  /** Each must be found in the row's searchable text. */
  readonly queries: readonly string[];
  /** Leaves the fields that a list does not show unread. */
  readonly summaryOnly?: boolean;
}

export interface Found {
  readonly row: Row;
  readonly position: Position;
}

/** The first `count` rows of one record that lie after a position. */
export async function selectRows(
  access: Access,
  db: Database,
  record: RecordDefinition,
  selection: Selection,
  after: Position | undefined,
  count: number,
): Promise<Found[]> {
  const { host } = access;
  const { queries } = selection;
  if (queries.length > 0 && !hasSearchableText(record.fields)) return [];
  const mustScan = queries.length > 0 && record.table && !host.server.extension?.indexed?.includes(record.name);

  let rows = visibleRows(access, db, record);
  rows = selection.summaryOnly && !mustScan ? rows.select(summaryColumns(record, selection.order)) : rows.selectAll();
  for (const comparison of selection.comparisons) rows = compared(access, rows, record, comparison);
  if (!mustScan) {
    const key = sql.id(tableOf(record), keyColumn(record));
    for (const query of queries) rows = rows.where(await matchesQuery(db, host.store.dialect, record.name, key, query));
    return inOrder(rows, record, selection.order, after, count);
  }

  const found: Found[] = [];
  const needles = queries.map(fold);
  for (let from = after; found.length < count; await setImmediate()) {
    const batch = await inOrder(rows, record, selection.order, from, SCANNED_AT_ONCE);
    for (const candidate of batch) {
      const texts = host.guards.searchTexts(record.fields, candidate.row.fields).map(fold);
      if (needles.every((needle) => texts.some((text) => text.includes(needle)))) found.push(candidate);
    }
    if (batch.length < SCANNED_AT_ONCE) break;
    from = batch.at(-1)?.position;
  }
  return found.slice(0, count);
}

function summaryColumns(record: RecordDefinition, order: string): string[] {
  const fields = fieldsOf(record.fields).filter(([name, field]) => field.summary || name === record.titleField);
  // Masking needs the sibling that a secret's condition looks at.
  const names = fields.flatMap(([name, { secret }]) => (typeof secret === "object" ? [name, secret.field] : name));
  const times = ["createdAt", "updatedAt"].filter((name) => !record.table || own(record.fields.properties, name));
  return [...new Set([keyColumn(record), sortColumn(record, order.replace(/^-/, "")), ...times, ...names])];
}

function compared({ host }: Access, rows: Rows, record: RecordDefinition, [name, operator, value]: Comparison): Rows {
  if (name === record.key) return rows.where(keyColumn(record), operator, normalId(record, value));
  if (isInstant(record, name)) return rows.where(sortColumn(record, name), operator, instant(String(value)));
  const target = host.records.get(own(record.fields.properties, name)?.references ?? "");
  return rows.where(name, operator, target ? normalId(target, value) : encodeValue(value));
}

/** Rows without a sort value come last on every database, so they are a second query, and both can use an index. */
async function inOrder(
  rows: Rows,
  record: RecordDefinition,
  order: string,
  after: Position | undefined,
  count: number,
): Promise<Found[]> {
  const name = order.replace(/^-/, "");
  const [direction, sign] = name === order ? (["asc", ">"] as const) : (["desc", "<"] as const);
  const [column, key] = [sortColumn(record, name), keyColumn(record)];
  // Two records may share an id, and then the one whose name comes later has not had its turn.
  const beyond = after && record.name > after[2] ? (`${sign}=` as const) : sign;
  const field = own(record.fields.properties, name);
  const mayBeUnset = field !== undefined && (field.nullable || !record.fields.required?.includes(name));

  const columns = [];
  if (after?.[0] !== null) {
    let set = mayBeUnset ? rows.where(column, "is not", null) : rows;
    if (after) {
      // MySQL would read from the start of the index for a comparison of pairs.
      const [value, id] = after;
      set = set.where(column, `${sign}=`, value).where((row) => row(column, sign, value).or(key, beyond, id));
    }
    columns.push(...(await set.orderBy(column, direction).orderBy(key, direction).limit(count).execute()));
  }
  if (mayBeUnset && columns.length < count) {
    const unset = (after?.[0] === null ? rows.where(key, beyond, after[1]) : rows).where(column, "is", null);
    columns.push(
      ...(await unset
        .orderBy(key, direction)
        .limit(count - columns.length)
        .execute()),
    );
  }
  return columns.map((values) => ({
    row: rowOf(record, values),
    position: [values[column], values[key], record.name] as Position,
  }));
}
