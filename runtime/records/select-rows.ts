import { type SqlBool, sql } from "kysely";
import type { RecordDefinition } from "../definition/record.js";
import { hasSearchableText } from "../guards/search-texts.js";
import { testedFields } from "../schema/condition.js";
import { fieldsOf, own, type Scalar, type Values } from "../schema/schema.js";
import { decodeFields, encodeValue, instant, isInstant, keyColumn, sortColumn, tableOf } from "../store/layout.js";
import { textTable } from "../store/search-index.js";
import type { Database, Rows, Source } from "../store/tables.js";
import { fold } from "../text/fold.js";
import type { Access } from "./access.js";
import type { Position } from "./cursor.js";
import { inOrder, positionOf, type Run, running, scan } from "./in-order.js";
import { normalId, type Row, rowOf, visibleRows } from "./row.js";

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
  const { host, account } = access;
  const { order, queries, summaryOnly } = selection;
  const stretch = { record, order, after, count };
  const comparisons = selection.comparisons.map((comparison) => inColumns(access, record, comparison));
  const given = [account, ...comparisons.map(([, , value]) => value)];
  const select = (source?: Source, [owner, ...values]: readonly unknown[] = given): Rows =>
    comparisons.reduce(
      (rows, [column, operator], at) => rows.where(column, operator, values[at]),
      visibleRows({ host, account: owner as string }, db, record, source),
    );
  const withColumns = (rows: Rows): Rows =>
    summaryOnly ? rows.select(summaryColumns(record, order)) : rows.selectAll();
  const found = (rows: Values[]): Found[] =>
    rows.map((columns) => ({ row: rowOf(record, columns), position: positionOf(record, order, columns) }));

  if (queries.length === 0) {
    const selected = `${record.name} ${order} ${summaryOnly} ${comparisons.map(([column, operator]) => column + operator)}`;
    const run: Run = (shape, values, narrow) =>
      host.store.queries.run(db, `${selected} ${shape}`, [...given, ...values], (all) =>
        narrow(withColumns(select(undefined, all)), all.slice(given.length)),
      );
    return found(await inOrder(run, stretch));
  }
  if (!hasSearchableText(record.fields)) return [];
  const needles = queries.map(fold);
  if (record.table && !host.server.extension?.indexed?.includes(record.name)) {
    const holdsAll = (columns: Values): boolean => {
      const texts = host.guards.searchTexts(record.fields, decodeFields(record, columns)).map(fold);
      return needles.every((needle) => texts.some((text) => text.includes(needle)));
    };
    return found(await scan(access, select().selectAll(), stretch, holdsAll));
  }

  const { dialect } = host.store;
  const [table, key, texts] = [tableOf(record), keyColumn(record), textTable(record.name)];
  const tests = needles.map((needle) => dialect.holds(texts, sql.id(table, key), needle));
  const holdsAll = sql<SqlBool>`(${sql.join(tests, sql` and `)})`;
  const scanForKeys = async (): Promise<unknown[]> => {
    const placed = new Set([key, sortColumn(record, order.replace(/^-/, ""))]);
    const rows = select().select([...placed, holdsAll.as("_holds")]);
    return (await scan(access, rows, stretch, ({ _holds }) => Boolean(_holds))).map((columns) => columns[key]);
  };
  const keys = (await dialect.textIndex?.lookUp(db, texts, needles)) ?? (await scanForKeys());
  if (keys.length === 0) return [];
  const candidates = dialect.among
    ? select(dialect.among(table, key, keys).as(table))
    : select().where(key, "in", keys);
  return found(await inOrder(running(withColumns(candidates).where(holdsAll)), stretch));
}

function summaryColumns(record: RecordDefinition, order: string): string[] {
  const fields = fieldsOf(record.fields).filter(([name, field]) => field.summary || name === record.titleField);
  // Masking needs the sibling that a secret's condition looks at.
  const names = fields.flatMap(([name, { secret }]) => [name, ...testedFields(secret)]);
  const times = ["createdAt", "updatedAt"].filter((name) => !record.table || own(record.fields.properties, name));
  return [...new Set([keyColumn(record), sortColumn(record, order.replace(/^-/, "")), ...times, ...names])];
}

function inColumns({ host }: Access, record: RecordDefinition, [name, operator, value]: Comparison) {
  if (name === record.key) return [keyColumn(record), operator, normalId(record, value)] as const;
  if (isInstant(record, name)) return [sortColumn(record, name), operator, instant(String(value))] as const;
  const target = host.records.get(own(record.fields.properties, name)?.references ?? "");
  return [name, operator, target ? normalId(target, value) : encodeValue(value)] as const;
}
