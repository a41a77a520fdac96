import { type Expression, type SelectExpression, type SqlBool, sql } from "kysely";
import { fieldsOf, type Schema, type Values } from "../schema/schema.js";
import type { Dialect } from "./store.js";
import type { AnyTables } from "./tables.js";

/** The most that one query reads of a column, unless it reads a single row. */
const BYTES_AT_ONCE = 8 << 20;

/** The fields whose columns hold text of any length. */
export function longFields(fields: Schema): string[] {
  const isShort = ({ type, enum: choices }: Schema) =>
    choices || type === "integer" || type === "number" || type === "boolean";
  return fieldsOf(fields).flatMap(([name, field]) => (isShort(field) ? [] : name));
}

export function isPastShare(dialect: Dialect, column: Expression<unknown>, count: number): Expression<SqlBool> {
  return sql`${dialect.bytesOf(column)} > ${sql.lit(Math.floor(BYTES_AT_ONCE / count))}`;
}

/**
 * The columns for a query of `count` rows. A value in `long` that is past its share of memory stays in the database,
 * and its row is then heavy: whoever needs all of it reads it again, alone.
 */
export function lightColumns(
  dialect: Dialect,
  columns: readonly string[],
  long: readonly string[],
  count: number,
): SelectExpression<AnyTables, string>[] {
  const guarded = columns.filter((name) => long.includes(name));
  if (guarded.length === 0) return [...columns];
  const isPast = (name: string) => isPastShare(dialect, sql.id(name), count);
  return [
    ...columns.filter((name) => !guarded.includes(name)),
    ...guarded.map((name) => sql`case when ${isPast(name)} then null else ${sql.id(name)} end`.as(name)),
    sql`case when ${sql.join(guarded.map(isPast), sql` or `)} then 1 else 0 end`.as("_isHeavy"),
  ];
}

export const isHeavy = (columns: Values): boolean => Boolean(columns._isHeavy);
