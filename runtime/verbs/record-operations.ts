import type { Page, PageOptions } from "../definition/handler.js";
import type { Verb } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import { dropUndeclared } from "../guards/drop-undeclared.js";
import type { Access } from "../records/access.js";
import { readPage } from "../records/page.js";
import { type Row, requireRow, shown } from "../records/row.js";
import type { Comparison } from "../records/select-rows.js";
import { checkWritable } from "../records/writable.js";
import { createRow, deleteRow, updateRow } from "../records/write-row.js";
import { own, type Scalar, type Values } from "../schema/schema.js";
import { NEWEST_FIRST } from "./list.js";

const LARGEST_PAGE = 1000;

/** What one cell lets a handler do with a record. */
export function recordOperations(access: Access, record: RecordDefinition, verb: Verb): object {
  const idOf = (row: Row): Values => ({ [record.key]: row.id });
  const operations: Record<string, (...args: never[]) => Promise<unknown>> = {
    read: {
      read: async (id: unknown) => handed(access, await access.work.read((db) => requireRow(access, db, record, id))),
      list: (options?: PageOptions<Values>) => page(access, record, [], options),
      search: (query: string, options?: PageOptions<Values>) => page(access, record, [query], options),
    },
    create: {
      create: async (values: Values) => idOf(await createRow(access, record, checkWritable(record, "create", values))),
    },
    update: {
      update: async (id: unknown, changes: Values) =>
        idOf(await updateRow(access, record, id, checkWritable(record, "update", changes))),
    },
    delete: { delete: async (id: unknown) => idOf(await deleteRow(access, record, id)) },
  }[verb];
  return Object.fromEntries(
    Object.entries(operations).map(([name, operation]) => [name, harmlessIfIgnored(operation)]),
  );
}

/** A handler that forgets an `await` must not end the process with an unhandled rejection. */
function harmlessIfIgnored(operation: (...args: never[]) => Promise<unknown>): typeof operation {
  return (...args) => {
    const result = operation(...args);
    result.catch(() => undefined);
    return result;
  };
}

function handed(access: Access, row: Row): Values {
  const values = shown(access, row);
  return { ...values, ...dropUndeclared(row.record.fields, values) };
}

async function page(
  access: Access,
  record: RecordDefinition,
  queries: readonly string[],
  { limit = 100, cursor, order = record.table ? record.key : NEWEST_FIRST, where = {} }: PageOptions<Values> = {},
): Promise<Page<Values>> {
  if (!Number.isInteger(limit) || limit < 1 || limit > LARGEST_PAGE) {
    throw new RangeError(`A page of ${record.name} has from 1 to ${LARGEST_PAGE} rows.`);
  }
  const comparisons = Object.entries(where).flatMap(([name, value]): Comparison[] =>
    value === undefined ? [] : [[comparable(record, name), "=", value as Scalar]],
  );
  comparable(record, order.replace(/^-/, ""));
  const request = { scope: record.name, order, comparisons, queries, limit, cursor: cursor ?? undefined };
  const { rows, nextCursor } = await readPage(access, [record], request);
  return { items: rows.map((row) => handed(access, row)), nextCursor };
}

/** Filtering or sorting by a secret would tell what masking hides. */
function comparable(record: RecordDefinition, name: string): string {
  const field = own(record.fields.properties, name);
  const isBuiltIn = name === record.key || (!record.table && (name === "createdAt" || name === "updatedAt"));
  if (field ? !field.secret && field.type !== "array" && field.type !== "object" : isBuiltIn) return name;
  throw new TypeError(
    `${record.name} cannot be filtered or sorted by ${name}: only by a plain field that is not secret.`,
  );
}
