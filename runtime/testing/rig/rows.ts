import { isDeepStrictEqual } from "node:util";
import type { RecordDefinition } from "../../definition/record.js";
import { hasSearchableText } from "../../guards/search-texts.js";
import type { Host } from "../../host/host.js";
import { rowOf } from "../../records/row.js";
import { pick, type Values } from "../../schema/schema.js";
import { DELETED_AT, encodeFields, keyColumn, ownerColumn, tableOf } from "../../store/layout.js";
import { indexRow } from "../../store/search-index.js";
import { anyTables } from "../../store/tables.js";
import type { Viewer } from "../oracle/rules.js";
import { rowPasses } from "../oracle/rules.js";

/** A row as the database has it, read past every guard. */
export interface RawRow {
  readonly record: RecordDefinition;
  readonly id: string | number;
  /** Unset for a record that is not owned. */
  readonly account: string | undefined;
  readonly isDeleted: boolean;
  /** Its fields, its key and its times. */
  readonly values: Values;
  readonly columns: Values;
}

type Records = readonly RecordDefinition[];
export type RowChange = readonly [was: RawRow | undefined, is: RawRow | undefined];

export function isVisible(row: RawRow, viewer: Viewer): boolean {
  return !row.isDeleted && (row.account ?? viewer.account) === viewer.account && rowPasses(viewer, "read", row);
}

/** The same account, under no rule. A caller may write a row that they then cannot read. */
export const unruled = ({ account }: Pick<Viewer, "account">): Viewer => ({ account, claims: {}, rules: [] });

export function findVisible(rows: readonly RawRow[], record: string, id: unknown, viewer: Viewer): RawRow | undefined {
  const isNamed = (row: RawRow): boolean => row.id === (row.record.table ? id : String(id).toLowerCase());
  return rows.find((row) => row.record.name === record && isNamed(row) && isVisible(row, viewer));
}

/** `known` with these records read anew. A row that has not changed stays the same object. */
export async function readRows(host: Host, records: Records, known: readonly RawRow[]): Promise<RawRow[]> {
  const rows = known.filter(({ record }) => !records.includes(record));
  for (const record of records) {
    const earlier = new Map(known.filter((row) => row.record === record).map((row) => [rowKey(row), row]));
    const table = anyTables(host.store.reader).selectFrom(tableOf(record));
    for (const columns of await table.selectAll().execute()) {
      const row = rawRowOf(record, columns);
      const same = earlier.get(rowKey(row));
      rows.push(same && isDeepStrictEqual(same.columns, columns) ? same : row);
    }
  }
  // Ids count up, so this is the order of making, whatever order the database gives.
  const rank = (row: RawRow): number => host.server.records.findIndex(({ name }) => name === row.record.name);
  return rows.sort((a, b) => rank(a) - rank(b) || (rowKey(a) < rowKey(b) ? -1 : 1));
}

export function changedRows(before: readonly RawRow[], after: readonly RawRow[]): RowChange[] {
  if (before === after) return [];
  const [earlier, later] = [new Set(before), new Set(after)];
  const changes = new Map<string, RowChange>();
  for (const row of before) if (!later.has(row)) changes.set(rowKey(row), [row, undefined]);
  for (const row of after) if (!earlier.has(row)) changes.set(rowKey(row), [changes.get(rowKey(row))?.[0], row]);
  return [...changes.values()];
}

/** Takes each change back. */
export async function undo(host: Host, changes: readonly RowChange[]): Promise<void> {
  if (changes.length === 0) return;
  await host.store.writer.transaction().execute(async (db) => {
    for (const [was, is] of changes) {
      const { record, id, columns } = (was ?? is) as RawRow;
      const place = pick(columns, [keyColumn(record), ...(record.owned ? [ownerColumn(record)] : [])]);
      const table = anyTables(db).deleteFrom(tableOf(record));
      await table.where((where) => where.and(place)).execute();
      if (was) await anyTables(db).insertInto(tableOf(record)).values(columns).execute();
      if (record.table || !hasSearchableText(record.fields)) continue;
      await indexRow(db, record.name, id, host.recordStore.guards.searchTexts(record.fields, was?.values ?? {}));
    }
  });
}

/** Gives a row these values, past every guard. A view takes none, and is left as it is. */
export async function overwrite(host: Host, { record, values, columns }: RawRow, changes: Values): Promise<void> {
  const place = pick(columns, [keyColumn(record), ...(record.owned ? [ownerColumn(record)] : [])]);
  const all = { ...values, ...changes };
  const set = { ...encodeFields(record, all), ...(record.table ? place : pick(all, ["createdAt", "updatedAt"])) };
  const table = anyTables(host.store.writer).updateTable(tableOf(record)).set(set);
  await table
    .where((where) => where.and(place))
    .execute()
    .catch((error) => (record.table ? undefined : Promise.reject(error)));
  if (record.table || !hasSearchableText(record.fields)) return;
  await indexRow(
    host.store.writer,
    record.name,
    values[record.key],
    host.recordStore.guards.searchTexts(record.fields, all),
  );
}

export function rowKey({ record, account, id }: RawRow): string {
  return `${record.name} ${id} ${account}`;
}

function rawRowOf(record: RecordDefinition, columns: Values): RawRow {
  const { id, times, fields } = rowOf(record, columns);
  return {
    record,
    id,
    account: record.owned ? String(columns[ownerColumn(record)]) : undefined,
    isDeleted: !record.table && columns[DELETED_AT] !== null,
    values: { ...fields, ...times, [record.key]: id },
    columns,
  };
}
