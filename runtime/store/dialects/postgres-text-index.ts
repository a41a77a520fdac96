import { sql } from "kysely";
import { digestOf } from "../../base/secret-token.js";
import { MOST_CANDIDATES } from "../search-index.js";
import type { TextIndex } from "../store.js";
import type { Database } from "../tables.js";

/** `pg_trgm` takes its trigrams from letters and digits alone. */
const HAS_TRIGRAM = /[\p{L}\p{N}]{3}/u;
/** Each search reads through the new texts that wait to be indexed, of which there are 4 MB by default. */
const WAITING_KB = 256;

/** A name has at most 63 bytes, and a record's may take nearly all of those. */
const indexOf = (table: string): string => `tw_grams_${digestOf(table).slice(0, 24)}`;

async function complete(db: Database): Promise<void> {
  const { rows: tables } = await sql<{ name: string }>`select relname as name from pg_class
    where relkind = 'r' and relnamespace = current_schema()::regnamespace and starts_with(relname, 'tw_text_')
      and exists (select from pg_available_extensions where name = 'pg_trgm')`.execute(db);
  for (const { name } of tables) {
    const [index, table] = [sql.id(indexOf(name)), sql.id(name)];
    if ((await sql`select where to_regclass(${indexOf(name)}) is not null`.execute(db)).rows.length > 0) continue;
    await sql`do $$ begin create extension if not exists pg_trgm;
      exception when insufficient_privilege or feature_not_supported or unique_violation then null; end $$`.execute(db);
    const home = sql<{ name: string }>`select extnamespace::regnamespace::text as name from pg_extension
      where extname = 'pg_trgm' and has_schema_privilege(extnamespace, 'usage')`;
    const [schema] = (await home.execute(db)).rows;
    if (!schema) return;
    await db.transaction().execute((own) =>
      sql`create index if not exists ${index} on ${table} using gin (text ${sql.raw(schema.name)}.gin_trgm_ops)
        with (gin_pending_list_limit = ${sql.lit(WAITING_KB)})`.execute(own),
    );
  }
}

async function lookUp(db: Database, table: string, needles: readonly string[]): Promise<string[] | undefined> {
  const patterns = needles
    .filter((needle) => HAS_TRIGRAM.test(needle))
    .map((needle) => `%${needle.replace(/[\\%_]/g, "\\$&")}%`);
  if (patterns.length === 0) return undefined;
  const holdsAll = sql.join(
    patterns.map((pattern) => sql`text like ${pattern}`),
    sql` and `,
  );
  const { rows } = await sql<{ ids: string[] }>`
    select array(select id from ${sql.id(table)} where ${holdsAll} limit ${sql.lit(MOST_CANDIDATES + 1)}) as ids
    where to_regclass(${indexOf(table)}) is not null`.execute(db);
  const ids = rows[0]?.ids;
  return ids && ids.length <= MOST_CANDIDATES ? ids : undefined;
}

/** Finds any word of three letters or more, in a database that has `pg_trgm` or lets the server's user add it. */
export const trigrams: TextIndex = { complete, lookUp };
