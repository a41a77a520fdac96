import type { QueryResult, RawBuilder } from "kysely";
import { sql } from "kysely";
import { ToolError } from "../base/tool-error.js";
import type { Verb } from "../definition/policy.js";
import { keysOf } from "../policy/keys.js";
import type { Mistake } from "../schema/mistakes.js";
import { InvalidValues, missing, mistakeAt } from "../schema/mistakes.js";
import type { Values } from "../schema/schema.js";
import { own, pick } from "../schema/schema.js";
import type { Database } from "../store/tables.js";
import { toStored, Unfit } from "./column-values.js";
import type { Table } from "./table.js";
import { violationOf } from "./violations.js";

/** What names one row to its table: the key and the owner, each as it was read. */
export type Place = Values;

/** Leaves out each field that has no value, so that its column's default applies. It gives the key's fields. */
export async function insertInto(table: Table, db: Database, values: Values): Promise<Values> {
  const { kind, record } = table;
  const wanted = keysOf(record).flatMap((name) =>
    own(values, name) === undefined ? (table.slots.get(name) ?? []) : [],
  );
  const given = { ...values };
  const canReturn = kind.kysely.createAdapter().supportsReturning;
  for (const { name, column } of canReturn ? [] : wanted) {
    if (column.default) given[name] = await firstValue(db, sql`select cast(${sql.raw(column.default)} as char)`);
  }

  const columns = encoded(table, pick(given, Object.keys(given)));
  const body =
    columns.length === 0
      ? kind.noValues
      : sql`(${sql.join(columns.map(([name]) => name))}) values (${sql.join(columns.map(([, value]) => value))})`;
  const returned = wanted.map(({ name, forms }) => sql`${forms.read} as ${sql.id(name)}`);
  const returning = canReturn && wanted.length > 0 ? sql`returning ${sql.join(returned)}` : sql``;
  const { rows, insertId } = await run(table, db, sql`insert into ${table.name} ${body} ${returning}`, given, "create");

  for (const { name } of wanted) {
    given[name] = table.decode(
      name,
      given[name] ?? (canReturn ? rows[0]?.[name] : insertId ? String(insertId) : undefined),
    );
    if (given[name] === undefined) throw new InvalidValues([missing(name)]);
  }
  return pick(given, keysOf(record));
}

/** `undefined` clears a field. */
export async function updateIn(table: Table, db: Database, place: Place, changes: Values): Promise<void> {
  const columns = encoded(table, changes).map(([name, value]) => sql`${name} = ${value}`);
  if (columns.length === 0) return;
  await run(
    table,
    db,
    sql`update ${table.name} set ${sql.join(columns)} where ${isAt(table, place)}`,
    changes,
    "update",
  );
}

export async function deleteFrom(table: Table, db: Database, place: Place): Promise<void> {
  await run(table, db, sql`delete from ${table.name} where ${isAt(table, place)}`, {}, "delete");
}

/** Keeps others from changing the row until the transaction ends. A view may take no lock. */
export async function lockIn(table: Table, db: Database, place: Place): Promise<void> {
  if (!table.kind.lock || table.found.isView) return;
  await sql`select 1 from ${table.name} where ${isAt(table, place)} ${table.kind.lock}`.execute(db);
}

/** A refusal leaves nothing of `step` behind, so a handler that catches it can go on. */
export async function allOrNothing<T>(db: Database, step: () => Promise<T>): Promise<T> {
  await sql`savepoint toolwright`.execute(db);
  try {
    const result = await step();
    await sql`release savepoint toolwright`.execute(db);
    return result;
  } catch (error) {
    // Where there is no savepoint left, the database has undone the earlier steps too.
    await sql`rollback to savepoint toolwright`.execute(db).catch((cause) => {
      throw cause instanceof ToolError ? cause : new Error("The database undid the call's writes.", { cause: error });
    });
    throw error;
  }
}

async function firstValue(db: Database, query: RawBuilder<unknown>): Promise<unknown> {
  return Object.values((await query.execute(db)).rows[0] as Values)[0];
}

function isAt({ slots }: Table, place: Place): RawBuilder<unknown> {
  const tests = Object.entries(place).map(([name, read]) => sql`${slots.get(name)?.forms.sorted} = ${read}`);
  return sql.join(tests, sql` and `);
}

function encoded(
  { slots }: Table,
  values: Values,
): (readonly [name: RawBuilder<unknown>, value: RawBuilder<unknown>])[] {
  const mistakes: Mistake[] = [];
  const columns = Object.entries(values).flatMap(([name, value]) => {
    const slot = slots.get(name);
    if (!slot) return [];
    const stored = value === undefined ? null : toStored(slot.column, slot.field, value);
    if (stored instanceof Unfit) mistakes.push(mistakeAt(name, "column", `must ${stored.must}`));
    // The text of `money` depends on the server's locale.
    return [
      [sql.id(slot.column.name), slot.column.kind === "money" ? sql`${stored}::numeric` : sql`${stored}`] as const,
    ];
  });
  if (mistakes.length > 0) throw new InvalidValues(mistakes);
  return columns;
}

async function run(
  table: Table,
  db: Database,
  statement: RawBuilder<unknown>,
  written: Values,
  verb: Verb,
): Promise<QueryResult<Values>> {
  const result = await statement
    .execute(db)
    .catch((error) => Promise.reject(violationOf(table, error, Object.keys(written), verb) ?? error));
  if ((result.numAffectedRows ?? 0n) > 1n) throw new Error(`The key of ${table.record.name} names more than one row.`);
  return result as QueryResult<Values>;
}
