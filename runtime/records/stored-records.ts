import { ToolError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import type { Records, Stored } from "../definition/records.js";
import { keepMarks, putMarks, takeMarks } from "../guards/hidden-values.js";
import { keysOf, usualOrder } from "../policy/keys.js";
import { InvalidValues, missing } from "../schema/mistakes.js";
import { pick, type Values } from "../schema/schema.js";
import { snippet } from "../text/snippet.js";
import type { Access, RecordStore, WithAccess } from "./access.js";
import { reading, writing } from "./access.js";
import { readPage } from "./page.js";
import { listBin, markDeleted, restoreRow } from "./recycle-bin.js";
import { type Row, requireRow, titleOf } from "./row.js";
import { normalId } from "./row-filter.js";
import { summaryFields } from "./select-rows.js";
import { comparisonsOf } from "./where.js";
import { checkWritable } from "./writable.js";
import { createRow, deleteRow, updateRow } from "./write-row.js";

type AnyKinds = Record<string, Values>;
export type StoredRow = Stored<AnyKinds>;

/** `Records` for names that are known only at run time. */
export type AnyRecords = {
  [Operation in keyof Records<AnyKinds>]: (
    ...args: Parameters<Records<AnyKinds>[Operation]>
  ) => ReturnType<Records<AnyKinds>[Operation]>;
};

/** With `summaryOnly`, `list` gives only the fields that a list shows, so that long texts do not pile up. */
export function storedRecords(
  recordStore: RecordStore,
  withAccess: WithAccess,
  { summaryOnly = false } = {},
): AnyRecords {
  const named = (name: string): RecordDefinition => {
    const record = recordStore.named.get(name);
    if (record) return record;
    throw new ToolError(
      "not_found",
      `There is no record ${name}. There are: ${[...recordStore.named.keys()].join(", ")}.`,
    );
  };
  const onRow = (step: (access: Access) => Promise<Row>): Promise<StoredRow> =>
    withAccess(async (access) => {
      const row = await step(access);
      access.trace.target = titleOf(row);
      return storedOf(row);
    });

  return {
    read: (name, id) =>
      onRow((access) => reading(access, named(name), (db) => requireRow(access, db, named(name), id))),
    list: (names, { limit = 100, cursor, order, where, query } = {}) =>
      withAccess(async (access) => {
        const records = names.map(named);
        access.trace.target = names.join(", ");
        const request = {
          scope: names,
          order: order ?? orderInCode(records.find(({ table }) => table)),
          comparisons: comparisonsOf(where),
          queries: query ? [query] : [],
          limit,
          cursor: cursor || undefined,
          summaryOnly: summaryOnly && !query,
        };
        const { rows, nextCursor } = await readPage(access, records, request, (row) => ({
          ...storedOf(summaryOnly ? { ...row, fields: pick(row.fields, summaryFields(row.record)) } : row),
          snippet: query ? snippet(recordStore.guards.searchTexts(row.record.fields, row.fields), query) : undefined,
        }));
        return { items: [...rows], nextCursor };
      }),
    create: (name, fields) =>
      onRow((access) => createRow(access, named(name), checkWritable(named(name), "ownCreate", fields))),
    update: (name, id, changes) =>
      onRow(async (access) => {
        const record = named(name);
        const cleared = Object.keys(changes).filter((field) => changes[field] === undefined);
        const needed = cleared.filter((field) => record.fields.required?.includes(field));
        if (needed.length > 0) throw new InvalidValues(needed.map(missing));
        const checked = checkWritable(record, "ownUpdate", changes);
        const { fields } = await writing(access, record, id, (db) => requireRow(access, db, record, id));
        return updateRow(access, record, id, keepMarks(record.fields, fields, checked), cleared);
      }),
    delete: async (name, id) => void (await onRow((access) => deleteRow(access, named(name), id))),
    bin: (names, limit) => withAccess(async (access) => (await listBin(access, names.map(named), limit)).map(storedOf)),
    restore: async (name, id) => void (await onRow((access) => restoreRow(access, named(name), id))),
    put: (row) => withAccess((access) => putRow(access, named(row.record), row)),
  };
}

/** What a list that code asks for is sorted by. Someone else's table is sure to have an index only for its key. */
export function orderInCode(record: RecordDefinition | undefined): string {
  return record?.table ? (keysOf(record)[0] ?? usualOrder(record)) : "-createdAt";
}

export function storedOf(row: Row): StoredRow {
  const { record, id, times } = row;
  const { fields, hidden } = takeMarks(record.fields, row.fields);
  const stored = { record: record.name, id: String(id), title: titleOf(row), createdAt: "", updatedAt: "", ...times };
  return { ...stored, fields, ...(hidden.length > 0 && { hidden }) };
}

async function putRow(access: Access, record: RecordDefinition, row: Omit<StoredRow, "title">): Promise<void> {
  if (record.table)
    throw new TypeError(`${record.name} is a \`table:\` record, whose rows only its extension can put.`);
  const { createdAt, updatedAt, deletedAt } = row;
  const [id, binnedAt] = [normalId(record, row.id), record.softDelete && deletedAt];
  const fields = putMarks(record.fields, checkWritable(record, "ownCreate", row.fields), row.hidden);
  await createRow(access, record, fields, { id, times: { createdAt, updatedAt }, isDeleted: !!binnedAt });
  if (binnedAt) await access.work.write((db) => markDeleted(db, record, id, binnedAt));
}
