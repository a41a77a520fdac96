import type { RecordDefinition } from "../definition/record.js";
import type { Records, Stored } from "../definition/records.js";
import { repairInput } from "../guards/repair-input.js";
import { invalidArguments } from "../guards/validate.js";
import type { Host } from "../host/host.js";
import { fieldsOf, own, pick, type Scalar, type Schema, type Values } from "../schema/schema.js";
import { findMistakes } from "../schema/validator.js";
import { assertFits } from "../store/fit.js";
import { OWNER, tableOf } from "../store/layout.js";
import { anyTables } from "../store/tables.js";
import { Work } from "../store/work.js";
import { snippet } from "../text/snippet.js";
import { ToolError } from "../tool-error.js";
import { NEWEST_FIRST } from "../verbs/list.js";
import type { Access } from "./access.js";
import { readPage } from "./page.js";
import { listBin, markDeleted, restoreRow } from "./recycle-bin.js";
import { normalId, type Row, requireRow, titleOf } from "./row.js";
import { type Comparison, summaryFields } from "./select-rows.js";
import { createRow, deleteRow, updateRow } from "./write-row.js";

type AnyKinds = Record<string, Values>;
export type StoredRow = Stored<AnyKinds>;

/** `Records` for names that are known only at run time. */
export type AnyRecords = {
  [Operation in keyof Records<AnyKinds>]: (
    ...args: Parameters<Records<AnyKinds>[Operation]>
  ) => ReturnType<Records<AnyKinds>[Operation]>;
};

/** Lends an operation the access that it runs with. */
export type Lend = <T>(step: (access: Access) => Promise<T>) => Promise<T>;

/** Runs `step` outside the pipeline, and commits its writes unless it throws. */
export async function withAccess<T>(host: Host, account: string, step: (access: Access) => Promise<T>): Promise<T> {
  await assertFits(host);
  const work = new Work(host.store);
  try {
    const result = await step({ host, account, work, trace: { target: "", sentSecrets: [], storedSecrets: [] } });
    await work.settle();
    await work.commit(async (transaction) => transaction && assertFits(host, transaction));
    return result;
  } catch (error) {
    await work.abandon();
    throw error;
  }
}

/** With `summaryOnly`, `list` gives only the fields that a list shows, so that long texts do not pile up. */
export function storedRecords(host: Host, lend: Lend, { summaryOnly = false } = {}): AnyRecords {
  const named = (name: string): RecordDefinition => {
    const record = host.records.get(name);
    if (record) return record;
    throw new ToolError("not_found", `There is no record ${name}. There are: ${[...host.records.keys()].join(", ")}.`);
  };
  const onRow = (step: (access: Access) => Promise<Row>): Promise<StoredRow> =>
    lend(async (access) => {
      const row = await step(access);
      access.trace.target = titleOf(row);
      return storedOf(row);
    });

  return {
    read: (name, id) => onRow((access) => access.work.read((db) => requireRow(access, db, named(name), id))),
    list: (names, { limit = 100, cursor, order, where = {}, query } = {}) =>
      lend(async (access) => {
        const records = names.map(named);
        access.trace.target = names.join(", ");
        const request = {
          scope: names,
          order: order ?? records.find(({ table }) => table)?.key ?? NEWEST_FIRST,
          comparisons: Object.entries(where).flatMap(([name, value]): Comparison[] =>
            value === undefined ? [] : [[name, "=", value as Scalar]],
          ),
          queries: query ? [query] : [],
          limit,
          cursor: cursor || undefined,
          summaryOnly: summaryOnly && !query,
        };
        const { rows, nextCursor } = await readPage(access, records, request, (row) => ({
          ...storedOf(summaryOnly ? { ...row, fields: pick(row.fields, summaryFields(row.record)) } : row),
          snippet: query ? snippet(host.guards.searchTexts(row.record.fields, row.fields), query) : undefined,
        }));
        return { items: [...rows], nextCursor };
      }),
    create: (name, fields) => onRow((access) => createRow(access, named(name), checked(named(name), "in", fields))),
    update: (name, id, changes) =>
      onRow((access) => {
        const record = named(name);
        const cleared = Object.keys(changes).filter((field) => changes[field] === undefined);
        const needed = cleared.filter((field) => record.fields.required?.includes(field));
        if (needed.length > 0) throw invalidArguments(needed.map((field) => `${field}: is required`));
        return updateRow(access, record, id, checked(record, "update", changes), cleared);
      }),
    delete: async (name, id) => void (await onRow((access) => deleteRow(access, named(name), id))),
    bin: (names, limit) => lend(async (access) => (await listBin(access, names.map(named), limit)).map(storedOf)),
    restore: async (name, id) => void (await onRow((access) => restoreRow(access, named(name), id))),
    put: (row) => lend((access) => putRow(access, named(row.record), row)),
  };
}

function storedOf(row: Row): StoredRow {
  const { record, id, fields, times } = row;
  return { record: record.name, id: String(id), title: titleOf(row), createdAt: "", updatedAt: "", ...times, fields };
}

async function putRow(access: Access, record: RecordDefinition, row: Omit<StoredRow, "title">): Promise<void> {
  if (record.table)
    throw new TypeError(`${record.name} is a \`table:\` record, whose rows only its extension can put.`);
  const { createdAt, updatedAt, deletedAt } = row;
  const id = normalId(record, row.id);
  const fields = checked(record, "in", row.fields);
  await access.work.write((db) => {
    const earlier = anyTables(db).deleteFrom(tableOf(record)).where("id", "=", id);
    return (record.owned ? earlier.where(OWNER, "=", access.account) : earlier).execute();
  });
  await createRow(access, record, fields, { id, times: { createdAt, updatedAt } });
  if (deletedAt && record.softDelete) await access.work.write((db) => markDeleted(db, record, id, deletedAt));
}

const schemas = new WeakMap<RecordDefinition, Record<"in" | "update", Schema>>();

/** A `readOnly` field may be left to the hook, and an `immutable` one stays as it is for the owner too. */
function checked(record: RecordDefinition, write: "in" | "update", values: Values): Values {
  const { fields, key } = record;
  const changeable = fieldsOf(fields).filter(([name, field]) => !field.immutable && name !== key);
  const known = schemas.get(record) ?? {
    in: { ...fields, required: fields.required?.filter((name) => !own(fields.properties, name)?.readOnly) },
    update: {
      type: "object",
      properties: Object.fromEntries(changeable.map(([name, field]) => [name, { ...field, default: undefined }])),
    },
  };
  schemas.set(record, known);
  const repaired = repairInput(known[write], values);
  const mistakes = findMistakes(known[write], repaired, write);
  if (mistakes.length > 0) throw invalidArguments(mistakes);
  return repaired;
}
