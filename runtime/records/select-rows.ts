import type { RecordDefinition } from "../definition/record.js";
import { hasSearchableText } from "../guards/search-texts.js";
import type { Comparison } from "../schema/comparison.js";
import { testedFields } from "../schema/condition.js";
import { fieldsOf, type Scalar, type Values } from "../schema/schema.js";
import { DELETED_AT, keyColumn, tableOf } from "../store/layout.js";
import { isHeavy } from "../store/light-rows.js";
import { textTable } from "../store/search-index.js";
import type { Database, Rows, Source } from "../store/tables.js";
import { searchWords } from "../text/search-form.js";
import type { Access } from "./access.js";
import type { Position } from "./cursor.js";
import { inOrder, placingColumns, positionOf, type Run, running, timesOf, withLightFields } from "./in-order.js";
import { type Row, rowOf, visibleRows } from "./row.js";
import { inColumns, mapValues, type RowFilter } from "./row-filter.js";
import { matchOf, NO_MATCH, scanFields, scanTexts } from "./scan.js";

export interface Selection {
  /** A field's name, with `-` before it for descending order. */
  readonly order: string;
  readonly comparisons: readonly Comparison[];
  /** The words of each must be found in the row's searchable text. */
  readonly queries: readonly string[];
  /** Leaves the fields that a list does not show unread. */
  readonly summaryOnly?: boolean;
}

export interface SelectedRow {
  readonly position: Position;
  /** Nothing if the row is heavy, and must be fetched. */
  readonly row: Row | undefined;
  /** Nothing if the row has since left the selection. */
  fetch(): Promise<Row | undefined>;
}

/** The first `count` rows of one record, and one branch of its rules, that lie after a position. */
export async function selectRows(
  access: Access,
  db: Database,
  record: RecordDefinition,
  selection: Selection,
  branch: RowFilter,
  after: Position | undefined,
  count: number,
): Promise<SelectedRow[]> {
  const { recordStore, account } = access;
  const { order, queries, summaryOnly } = selection;
  const wanted = { record, order, after, count };
  const { comparisons } = selection;
  const filter = comparisons.length === 0 ? branch : [inColumns(recordStore, record, [comparisons]), ...branch];
  const given: unknown[] = [account];
  const filterShape = filter.length === 0 ? "" : JSON.stringify(mapValues(filter, (value) => given.push(value)));
  const { dialect } = recordStore.store;
  const inIndexOrder = (rows: Rows): Rows =>
    dialect.ordersByNull && !record.table ? rows.orderBy(DELETED_AT, order.startsWith("-") ? "desc" : "asc") : rows;
  const select = (source?: Source, [owner, ...values]: readonly unknown[] = given): Rows =>
    inIndexOrder(
      visibleRows(
        { ...access, account: owner as string },
        db,
        record,
        mapValues(filter, () => values.shift() as Scalar),
        source,
      ),
    );
  const [table, key] = [tableOf(record), keyColumn(record)];
  const columnsFor = (rows: Rows): Rows => {
    if (summaryOnly)
      return rows.select([
        ...new Set([...placingColumns(record, order), ...timesOf(record), ...summaryFields(record)]),
      ]);
    // Such a table may lack the column of an optional field.
    if (record.table && queries.length === 0) return rows.selectAll();
    return withLightFields(dialect, rows, wanted);
  };
  const found = (rows: Values[], among: () => Rows = select): SelectedRow[] =>
    rows.map((columns) => ({
      position: positionOf(record, order, columns),
      row: isHeavy(columns) ? undefined : rowOf(record, columns),
      fetch: fetching(record, among, columns[key]),
    }));

  if (queries.length === 0) {
    const selected = `${record.name} ${order} ${summaryOnly} ${count} ${filterShape}`;
    const run: Run = (shape, values, narrow) =>
      recordStore.store.queries.run(db, `${selected} ${shape}`, [...given, ...values], (all) =>
        narrow(columnsFor(select(undefined, all)), all.slice(given.length)),
      );
    return found(await inOrder(run, wanted));
  }
  if (!hasSearchableText(record.fields)) return [];

  const needles = queries.flatMap(searchWords);
  const withKeys = (keys: readonly unknown[]): Rows =>
    dialect.among ? select(dialect.among(table, key, keys).as(table)) : select().where(key, "in", keys);
  const first = (rows: Rows): Promise<Values[]> => inOrder(running(columnsFor(rows)), wanted);
  if (record.table && !recordStore.server.extension?.indexed?.includes(record.name)) {
    const keys = await scanFields(access, select(), wanted, needles);
    return keys.length === 0 ? [] : found(await first(withKeys(keys)));
  }
  // A planner expects few rows to equal a value, and would then sort them all before it gives the first.
  const matching = (): Rows => select().where(matchOf(dialect, record, needles), "!=", NO_MATCH);
  // A database server stalls nobody, and for each slice of a scan it might choose to read and sort all that is left.
  if (!dialect.isInProcess) return found(await first(matching()), matching);

  const candidates = await dialect.textIndex?.lookUp(db, textTable(record.name), needles);
  if (candidates?.length === 0) return [];
  const keys = await scanTexts(access, candidates ? withKeys(candidates) : select(), select(), wanted, needles);
  if (keys.length === 0) return [];
  // A row may have changed since the scan passed it.
  return found(await first(withKeys(keys).where(matchOf(dialect, record, needles, count), "!=", NO_MATCH)), matching);
}

function fetching(record: RecordDefinition, among: () => Rows, key: unknown): SelectedRow["fetch"] {
  return async () => {
    const columns = await among().selectAll().where(keyColumn(record), "=", key).executeTakeFirst();
    return columns && rowOf(record, columns);
  };
}

/** The fields that a list shows. Masking also needs the sibling that a secret's condition looks at. */
export function summaryFields(record: RecordDefinition): string[] {
  const fields = fieldsOf(record.fields).filter(([name, field]) => field.summary || name === record.titleField);
  return fields.flatMap(([name, { secret }]) => [name, ...testedFields(secret)]);
}
