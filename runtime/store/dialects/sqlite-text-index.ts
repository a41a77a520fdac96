import { sql } from "kysely";
import { advance } from "../../text/code-points.js";
import { MOST_CANDIDATES } from "../search-index.js";
import type { TextIndex } from "../store.js";
import type { Database } from "../tables.js";

const gramsOf = (table: string): string => `${table}__grams`;

async function create(db: Database, table: string): Promise<void> {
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

async function drop(db: Database, table: string): Promise<void> {
  await db.schema.dropTable(gramsOf(table)).ifExists().execute();
}

async function lookUp(db: Database, table: string, needles: readonly string[]): Promise<string[] | undefined> {
  const phrases = needles
    .filter((needle) => advance(needle, 2) < needle.length)
    .map((needle) => `"${needle.replaceAll('"', '""')}"`);
  if (phrases.length === 0) return undefined;
  const matches = sql`select rowid from ${sql.id(gramsOf(table))}(${phrases.join(" ")}) limit ${sql.lit(MOST_CANDIDATES + 1)}`;
  const { rows } = await sql<{ id: string }>`select id from ${sql.id(table)} where seq in (${matches})`.execute(db);
  return rows.length > MOST_CANDIDATES ? undefined : rows.map(({ id }) => id);
}

/** Finds any text of three characters or more. */
export const trigrams: TextIndex = { create, drop, lookUp };
