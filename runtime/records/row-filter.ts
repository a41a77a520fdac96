import type { ExpressionBuilder } from "kysely";
import type { RecordDefinition } from "../definition/record.js";
import { type Choice, type Comparison, comparable, instant, meets, withValues } from "../schema/comparison.js";
import { own, type Scalar, type Values } from "../schema/schema.js";
import {
  comparedColumn,
  encodeValue,
  hasMatchColumn,
  isInstant,
  keyColumn,
  matchColumn,
  matchKey,
} from "../store/layout.js";
import type { Rows } from "../store/tables.js";
import type { RecordStore } from "./access.js";

/** Comparisons of a table's columns. A row passes when each choice holds. */
export type RowFilter = readonly Choice[];

/** A UUID is the same in either case. What a `table:` record's key means is not ours to say. */
export function normalId(record: RecordDefinition, id: unknown): string | number {
  if (typeof id === "number") return id;
  return record.table ? String(id) : String(id).toLowerCase();
}

/** The form in which a field's values are compared, in SQL and in memory alike. */
function formOf({ named }: RecordStore, record: RecordDefinition, name: string): (value: Scalar) => Scalar {
  const field = own(record.fields.properties, name);
  const target = name === record.key && !record.keys ? record : named.get(field?.references ?? "");
  if (target) return (value) => normalId(target, value);
  if (isInstant(record, name)) return (value) => instant(String(value));
  return (value) => encodeValue(comparable(field ?? {}, value)) as Scalar;
}

/**
 * Turns comparisons of fields into those of the columns that hold them. A guard compares text exactly. Where a caller
 * only `seeks` rows, someone else's table compares as it does for its own clients.
 */
export function inColumns(recordStore: RecordStore, record: RecordDefinition, choice: Choice, seeks = false): Choice {
  if (record.table) {
    const table = recordStore.tables.of(record);
    return choice.map((comparisons) => comparisons.flatMap((comparison) => table.compare(comparison, !seeks)));
  }
  const convert = ([name, operator, wanted]: Comparison): Comparison[] => {
    const encoded = formOf(recordStore, record, name);
    const as = (column: string, form: (value: Scalar) => Scalar) => withValues([column, operator, wanted], form);
    const exact = as(name === record.key ? keyColumn(record) : comparedColumn(record, name), encoded);
    const isIndexed = hasMatchColumn(record, name) && (operator === "=" || operator === "in");
    return isIndexed ? [as(matchColumn(name), (value) => matchKey(String(encoded(value)))), exact] : [exact];
  };
  return choice.map((comparisons) => comparisons.flatMap(convert));
}

export function filtered(rows: Rows, filter: RowFilter): Rows {
  return filter.reduce(
    (narrowed, choice) =>
      narrowed.where((eb) => eb.or(choice.map((all) => eb.and(all.map((comparison) => inSql(eb, comparison)))))),
    rows,
  );
}

/** SQL has no empty list. */
function inSql(eb: ExpressionBuilder<Record<string, Values>, string>, [column, operator, value]: Comparison) {
  if (!Array.isArray(value) || value.length > 0) return eb(column, operator, value);
  return operator === "in" ? eb.or([]) : eb(column, "is not", null);
}

/** What the database would say of a row that has these fields. */
export function passes(recordStore: RecordStore, record: RecordDefinition, values: Values, choice: Choice): boolean {
  const holds = (comparison: Comparison): boolean => {
    const [value, form] = [own(values, comparison[0]), formOf(recordStore, record, comparison[0])];
    return value !== undefined && meets(form(value as Scalar), withValues(comparison, form));
  };
  return choice.some((comparisons) => comparisons.every(holds));
}

/** The filter with each of its values, in order, replaced. It is how a compiled query gets its stand-ins. */
export function mapValues(filter: RowFilter, replace: (value: Scalar) => Scalar): RowFilter {
  return filter.map((choice) => choice.map((all) => all.map((comparison) => withValues(comparison, replace))));
}
