import { type SelectExpression, sql } from "kysely";
import type { Schema, Values } from "../schema/schema.js";
import type { Dialect } from "./store.js";
import type { AnyTables } from "./tables.js";

/** The most text that one query brings into memory, unless it reads a single row. */
const BYTES_AT_ONCE = 8 << 20;

/** Whether nothing but the spec bounds the size of this field's column. */
export function mayBeLong({ type, enum: choices }: Schema): boolean {
  return type !== "integer" && type !== "number" && type !== "boolean" && !choices;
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
  const share = sql.lit(Math.floor(BYTES_AT_ONCE / count / guarded.length));
  const isPast = (name: string) => sql`${dialect.bytesOf(sql.id(name))} > ${share}`;
  return [
    ...columns.filter((name) => !guarded.includes(name)),
    ...guarded.map((name) => sql`case when ${isPast(name)} then null else ${sql.id(name)} end`.as(name)),
    sql`case when ${sql.join(guarded.map(isPast), sql` or `)} then 1 else 0 end`.as("_isHeavy"),
  ];
}

export const isHeavy = (columns: Values): boolean => Boolean(columns._isHeavy);
