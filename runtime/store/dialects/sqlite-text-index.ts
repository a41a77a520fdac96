import { type Expression, type SqlBool, sql } from "kysely";
import { advance } from "../../text/code-points.js";
import type { Database } from "../tables.js";

/** With more matches than this, reading the rows in order meets a pageful sooner than sorting all of them would. */
const MOST_CANDIDATES = 1000;

const gramsOf = (table: string): string => `${table}__grams`;

export async function createTextIndex(db: Database, table: string): Promise<void> {
  const [texts, grams] = [sql.id(table), sql.id(gramsOf(table))];
  // The texts are folded already, by the same code on every database.
  await sql`create virtual table ${grams} using fts5(
    text, content = ${sql.lit(table)}, content_rowid = 'seq', tokenize = 'trigram case_sensitive 1', columnsize = 0
  )`.execute(db);
  await sql`create trigger ${sql.id(`${table}__added`)} after insert on ${texts} begin
    insert into ${grams} (rowid, text) values (new.seq, new.text);
  end`.execute(db);
  await sql`create trigger ${sql.id(`${table}__removed`)} after delete on ${texts} begin
    insert into ${grams} (${grams}, rowid, text) values ('delete', old.seq, old.text);
  end`.execute(db);
}

export async function dropTextIndex(db: Database, table: string): Promise<void> {
  await db.schema.dropTable(gramsOf(table)).ifExists().execute();
}

export async function holds(
  db: Database,
  table: string,
  key: Expression<unknown>,
  needle: string,
): Promise<Expression<SqlBool>> {
  const [texts, grams] = [sql.id(table), sql.id(gramsOf(table))];
  const hasTrigram = advance(needle, 2) < needle.length;
  if (hasTrigram) {
    const phrase = `"${needle.replaceAll('"', '""')}"`;
    const { rows } = await sql<{ id: string }>`
      select id from ${texts} where seq in (select rowid from ${grams}(${phrase}) limit ${sql.lit(MOST_CANDIDATES + 1)})
    `.execute(db);
    if (rows.length <= MOST_CANDIDATES) {
      return sql`${key} in (select value from json_each(${JSON.stringify(rows.map((row) => row.id))}))`;
    }
  }
  return sql`exists (select 1 from ${texts} where ${texts}.id = ${key} and instr(${texts}.text, ${needle}) > 0)`;
}
