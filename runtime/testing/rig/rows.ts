import { isDeepStrictEqual } from "node:util";
import type { RecordDefinition } from "../../definition/record.js";
import { hasSearchableText } from "../../guards/search-texts.js";
import type { Host } from "../../host/host.js";
import { rowOf } from "../../records/row.js";
import { normalId } from "../../records/row-filter.js";
import { fieldsOf, own, pick, type Values } from "../../schema/schema.js";
import { eachValue } from "../../schema/walk.js";
import { DELETED_AT, encodeFields, OWNER, tableOf } from "../../store/layout.js";
import { indexRow } from "../../store/search-index.js";
import { anyTables } from "../../store/tables.js";
import type { Viewer } from "../oracle/rules.js";
import { rowPasses } from "../oracle/rules.js";
import type { Rig } from "./rig.js";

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
  /** It follows from other rows, as a view's do, so a write elsewhere may change it. */
  readonly isDerived?: boolean;
}

type Holdings = Pick<Rig, "host" | "tables">;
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
export async function readRows(
  { host, tables }: Holdings,
  records: Records,
  known: readonly RawRow[],
): Promise<RawRow[]> {
  const rows = known.filter(({ record }) => !records.includes(record));
  for (const record of records) {
    const earlier = new Map(known.filter((row) => row.record === record).map((row) => [rowKey(row), row]));
    const stored = anyTables(host.store.reader).selectFrom(tableOf(record)).selectAll();
    const found = record.table
      ? await tables.rowsOf(record)
      : (await stored.execute()).map((columns) => rawRowOf(host, record, columns));
    for (const row of found) {
      const same = earlier.get(rowKey(row));
      rows.push(same && isDeepStrictEqual(same.columns, row.columns) ? same : row);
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
  for (const row of before) if (!later.has(row) && !row.isDerived) changes.set(rowKey(row), [row, undefined]);
  for (const row of after)
    if (!earlier.has(row) && !row.isDerived) changes.set(rowKey(row), [changes.get(rowKey(row))?.[0], row]);
  return [...changes.values()];
}

/** A source's view may pass the suite's own write on to a table that has no record, where nothing else shows it. */
export function lostFromViews(before: readonly RawRow[], after: readonly RawRow[]): RowChange[] {
  return before
    .filter((row) => row.isDerived && row.record.table?.source !== undefined && !after.includes(row))
    .map((row) => [row, undefined]);
}

/** Takes each change back. */
export async function undo({ host, tables }: Holdings, changes: readonly RowChange[]): Promise<void> {
  const rows = changes.map(([was, is]) => ({ was, ...((was ?? is) as RawRow) }));
  await tables.restore(rows.flatMap(({ record }) => (record.table ? record : [])));
  if (rows.every(({ record }) => record.table)) return;
  await host.store.writer.transaction().execute(async (db) => {
    for (const { was, record, id, columns } of rows.filter(({ record }) => !record.table)) {
      await anyTables(db).deleteFrom(tableOf(record)).where("id", "=", id).execute();
      if (was) await anyTables(db).insertInto(tableOf(record)).values(columns).execute();
      if (!hasSearchableText(record.fields)) continue;
      await indexRow(db, record.name, id, host.recordStore.guards.searchTexts(record.fields, was?.values ?? {}));
    }
  });
}

/** Gives a row these values, past every guard. */
export async function overwrite({ host, tables }: Holdings, row: RawRow, changes: Values): Promise<void> {
  const { record, values, id } = row;
  if (record.table) return tables.overwrite(row, changes);
  const all = { ...values, ...changes };
  // A write stores a reference as its target spells the id.
  for (const [name, { references }] of fieldsOf(record.fields)) {
    const target = host.recordStore.named.get(references ?? "");
    if (target && own(all, name) !== undefined) all[name] = eachValue(all[name], (each) => normalId(target, each));
  }
  const set = { ...encodeFields(record, all), ...pick(all, ["createdAt", "updatedAt"]) };
  await anyTables(host.store.writer).updateTable(tableOf(record)).set(set).where("id", "=", id).execute();
  if (!hasSearchableText(record.fields)) return;
  await indexRow(host.store.writer, record.name, id, host.recordStore.guards.searchTexts(record.fields, all));
}

/** Deletes a row for good, past every guard. */
export async function erase(holdings: Holdings, row: RawRow): Promise<void> {
  await (row.record.table ? holdings.tables.erase(row) : undo(holdings, [[undefined, row]]));
}

export function rowKey({ record, account, id }: RawRow): string {
  return `${record.name} ${id} ${account}`;
}

function rawRowOf(host: Host, record: RecordDefinition, columns: Values): RawRow {
  const { id, times, fields } = rowOf(host.recordStore, record, columns);
  const [account, isDeleted] = [record.owned ? String(columns[OWNER]) : undefined, columns[DELETED_AT] !== null];
  return { record, id, account, isDeleted, values: { ...fields, ...times, [record.key]: id }, columns };
}
