import type { Page, PageOptions } from "../definition/handler.js";
import type { Verb } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import { dropUndeclared } from "../guards/drop-undeclared.js";
import { isSortable, keysOf, keyValues } from "../policy/keys.js";
import type { Access } from "../records/access.js";
import { reading } from "../records/access.js";
import { readPage } from "../records/page.js";
import { type Row, requireRow, shown } from "../records/row.js";
import { orderInCode } from "../records/stored-records.js";
import { comparisonsOf, countRows } from "../records/where.js";
import { checkWritable } from "../records/writable.js";
import { createRow, deleteRow, updateRow } from "../records/write-row.js";
import { own, type Values } from "../schema/schema.js";

const LARGEST_PAGE = 1000;

type Operations = Record<string, (access: Access, ...args: never[]) => Promise<unknown>>;

/** What one cell lets a handler do with a record. */
export function recordOperations(record: RecordDefinition, verb: Verb): Operations {
  const idOf = (row: Row): Values => keyValues(record, row.id);
  const checked = (writing: "create" | "update", values: Values) => checkWritable(record, writing, values, record.name);
  const all: Record<Verb, Operations> = {
    read: {
      read: async (access, id: unknown) =>
        handed(access, await reading(access, record, (db) => requireRow(access, db, record, id))),
      list: (access, options?: PageOptions<Values>) => page(access, record, [], options),
      search: (access, query: string, options?: PageOptions<Values>) => page(access, record, [query], options),
      count: async (access, where?: Values) =>
        countRows(
          access,
          record,
          comparisonsOf(where, (name) => sortableField(record, name)),
        ),
    },
    create: {
      create: async (access, values: Values) => idOf(await createRow(access, record, checked("create", values))),
    },
    update: {
      update: async (access, id: unknown, changes: Values) =>
        idOf(await updateRow(access, record, id, checked("update", changes))),
    },
    delete: { delete: async (access, id: unknown) => idOf(await deleteRow(access, record, id)) },
  };
  return all[verb];
}

function handed(access: Access, row: Row): Values {
  const values = shown(access, row);
  return { ...values, ...dropUndeclared(row.record.fields, values) };
}

async function page(
  access: Access,
  record: RecordDefinition,
  queries: readonly string[],
  { limit = 100, cursor, order = orderInCode(record), where }: PageOptions<Values> = {},
): Promise<Page<Values>> {
  if (!Number.isInteger(limit) || limit < 1 || limit > LARGEST_PAGE) {
    throw new RangeError(`A page of ${record.name} has from 1 to ${LARGEST_PAGE} rows.`);
  }
  const comparisons = comparisonsOf(where, (name) => sortableField(record, name));
  sortableField(record, order.replace(/^-/, ""));
  const request = { scope: record.name, order, comparisons, queries, limit, cursor: cursor ?? undefined };
  const { rows, nextCursor } = await readPage(access, [record], request);
  return { items: rows.map((row) => handed(access, row)), nextCursor };
}

/** Filtering or sorting by a secret would tell what masking hides. */
function sortableField(record: RecordDefinition, name: string): string {
  const field = own(record.fields.properties, name);
  const isBuiltIn = keysOf(record).includes(name) || (!record.table && (name === "createdAt" || name === "updatedAt"));
  if (field ? isSortable(field) : isBuiltIn) return name;
  throw new TypeError(
    `${record.name} cannot be filtered or sorted by ${name}: only by a plain field that is not secret.`,
  );
}
