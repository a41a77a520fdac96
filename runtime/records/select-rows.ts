import { sql } from "kysely";
import type { RecordDefinition } from "../definition/record.js";
import { hasSearchableText } from "../guards/search-texts.js";
import type { Comparison } from "../schema/comparison.js";
import { testedFields } from "../schema/condition.js";
import { fieldsOf, type Scalar, type Values } from "../schema/schema.js";
import { DELETED_AT, SORTED_CODE_POINTS, sortColumn, tableOf } from "../store/layout.js";
import { isHeavy } from "../store/light-rows.js";
import { textTable } from "../store/search-index.js";
import type { Database, Rows, StandIn } from "../store/tables.js";
import { firstCodePoints } from "../text/code-points.js";
import { searchWords } from "../text/search-form.js";
import type { Access } from "./access.js";
import { engineOf } from "./access.js";
import type { Position } from "./cursor.js";
import {
  fieldOfOrder,
  inOrder,
  placingColumns,
  positionOf,
  type Run,
  running,
  timesOf,
  withIds,
  withLightFields,
} from "./in-order.js";
import { liveRows, owned, type Row, rowOf, whole } from "./row.js";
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
  const { recordStore } = access;
  const { order, queries, summaryOnly, comparisons } = selection;
  const { dialect, queries: compiled } = engineOf(recordStore, record);
  const table = record.table && recordStore.tables.of(record);
  const narrowed = comparisons.length === 0 ? branch : [inColumns(recordStore, record, [comparisons], true), ...branch];
  const filter = owned(access, record, narrowed);
  const given: unknown[] = [];
  const filterShape = filter.length === 0 ? "" : JSON.stringify(mapValues(filter, (value) => given.push(value)));

  const inIndexOrder = (rows: Rows): Rows =>
    dialect.ordersByNull && !table ? rows.orderBy(DELETED_AT, order.startsWith("-") ? "desc" : "asc") : rows;
  const select = (standIn?: StandIn, [...values]: readonly unknown[] = given): Rows =>
    inIndexOrder(
      liveRows(
        recordStore,
        db,
        record,
        mapValues(filter, () => values.shift() as Scalar),
        standIn,
      ),
    );
  const mayLackValue = record.table?.source !== undefined && table?.slots.get(fieldOfOrder(order))?.column.isNullable;
  const from = table && after ? await unclipped(select, record, order, after) : after;
  const wanted = { record, order, after: from, count, mayLackValue };

  const columnsFor = (rows: Rows): Rows =>
    summaryOnly
      ? rows.select([...new Set([...placingColumns(record, order), ...timesOf(record), ...summaryFields(record)])])
      : withLightFields(dialect, rows, wanted);
  const found = (rows: Values[], among: () => Rows = select): SelectedRow[] =>
    rows.map((columns) => {
      const position = positionOf(record, order, columns);
      return {
        position: table ? clipped(position) : position,
        row: isHeavy(columns) ? undefined : rowOf(recordStore, record, columns),
        async fetch() {
          const all = await withIds(whole(among(), record), record, [position[1]]).executeTakeFirst();
          return all && rowOf(recordStore, record, all);
        },
      };
    });

  if (queries.length === 0) {
    const selected = `${record.name} ${table?.serial} ${order} ${summaryOnly} ${count} ${filterShape}`;
    const run: Run = (shape, values, narrow) =>
      compiled.run(db, `${selected} ${shape}`, [...given, ...values], (all) =>
        narrow(columnsFor(select(undefined, all)), all.slice(given.length)),
      );
    return found(await inOrder(run, wanted));
  }

  if (!hasSearchableText(record.fields)) return [];
  const needles = queries.flatMap(searchWords);
  const withKeys = (keys: readonly unknown[]): Rows => {
    if (!dialect.among || record.keys) return withIds(select(), record, keys);
    const name = tableOf(record);
    return select(dialect.among(table?.view ?? sql.id(name), sortColumn(record, record.key), keys).as(name));
  };
  const first = (rows: Rows): Promise<Values[]> => inOrder(running(columnsFor(rows)), wanted);

  if (table && (record.table?.source || !recordStore.server.extension?.indexed?.includes(record.name))) {
    const keys = await scanFields(access, select(), wanted, needles);
    return keys.length === 0 ? [] : found(await first(withKeys(keys)));
  }

  const candidates = await dialect.textIndex?.lookUp(db, textTable(record.name), needles);
  if (candidates?.length === 0) return [];
  // A planner expects few rows to equal a value, and would then sort them all before it gives the first.
  const matching = (rows = select()): Rows => rows.where(matchOf(dialect, record, needles), "!=", NO_MATCH);
  // A database server stalls nobody, and for each slice of a scan it might choose to read and sort all that is left.
  if (!dialect.isInProcess) return found(await first(matching(candidates && withKeys(candidates))), matching);

  const keys = await scanTexts(access, candidates ? withKeys(candidates) : select(), select(), wanted, needles);
  if (keys.length === 0) return [];
  // A row may have changed since the scan passed it.
  return found(await first(withKeys(keys).where(matchOf(dialect, record, needles, count), "!=", NO_MATCH)), matching);
}

/** Someone else's table sorts by all of a text, and a cursor has room only for its start. */
function clipped([value, id, record]: Position): Position {
  return [typeof value === "string" ? firstCodePoints(value, SORTED_CODE_POINTS) : value, id, record];
}

/** Reads the rest of such a text from its row, if that still has it. */
async function unclipped(
  rows: () => Rows,
  record: RecordDefinition,
  order: string,
  after: Position,
): Promise<Position> {
  const [value, id, name] = after;
  if (
    typeof value !== "string" ||
    [...value].length < SORTED_CODE_POINTS ||
    name !== record.name ||
    record.keys?.length === 0
  )
    return after;
  const field = fieldOfOrder(order);
  const text = (await withIds(rows().select(field), record, [id]).executeTakeFirst())?.[field];
  return typeof text === "string" && text.startsWith(value) ? [text, id, name] : after;
}

/** The fields that a list shows. Masking also needs the sibling that a secret's condition looks at. */
export function summaryFields(record: RecordDefinition): string[] {
  const fields = fieldsOf(record.fields).filter(([name, field]) => field.summary || name === record.titleField);
  return fields.flatMap(([name, { secret }]) => [name, ...testedFields(secret)]);
}
