import { PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, sql } from "kysely";
import pg from "pg";
import type { Dialect } from "../store.js";
import type { Remote } from "./remote.js";
import { DatabaseDown } from "./remote-driver.js";

/** Any number would do, since an advisory lock belongs to one database. */
const WRITE_LOCK = 0x746f6f6c;
const { INT8, NUMERIC } = pg.types.builtins;

/** The "C" collation orders by code point, as SQLite does, whatever the database's locale. */
const text = sql`text collate "C"`;

const dialect: Dialect = {
  types: { shortKey: text, key: text, text, integer: sql`bigint`, number: sql`double precision` },
  withSequence: (table) => table.addColumn("seq", "bigserial", (column) => column.primaryKey()),
  hasTable: async (db, table) =>
    (await sql`select 1 where to_regclass(quote_ident(${table})) is not null`.execute(db)).rows.length > 0,
  // A B-tree refuses a row whose entry is past 2,704 bytes.
  indexLongText: (index, column) => index.using("hash").column(column),
  holds: (table, key, needle) =>
    sql`exists (select 1 from ${sql.id(table)} texts where texts.id = cast(${key} as text) and strpos(texts.text, ${needle}) > 0)`,
  explain(error) {
    if (error instanceof DatabaseDown) return error.message;
    const code = error instanceof pg.DatabaseError ? error.code : undefined;
    if (code === "53100") return "The database's disk is full. Free some space and try again.";
    if (code === "42501") return "The database's user lacks a privilege. It must be able to create tables.";
    if (code === "25006") return "The database is read-only. Point --database at its primary.";
    return code === "22P05" ? "The database cannot hold this text. Create it with the encoding UTF8." : undefined;
  },
};

export const postgres: Remote = {
  dialect,
  kysely: {
    createAdapter: () => new PostgresAdapter(),
    createIntrospector: (db) => new PostgresIntrospector(db),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  },
  begin: [`begin isolation level read committed; select pg_advisory_xact_lock(${WRITE_LOCK})`],
  afterwards: [],
  // Class 08 is a broken connection, and 57P a server that is shutting down.
  isRefusal: (error) => error instanceof pg.DatabaseError && !/^(08|57P)/.test(error.code ?? ""),

  pool(connectionString, max, role) {
    const pool = new pg.Pool({
      connectionString,
      max,
      keepAlive: true,
      connectionTimeoutMillis: role === "writer" ? 30_000 : 10_000,
      types: { getTypeParser: (id: number) => (id === INT8 || id === NUMERIC ? Number : pg.types.getTypeParser(id)) },
    });
    // A connection that breaks between statements is reported by the next one.
    pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
    const prepared = new WeakSet<pg.PoolClient>();
    return {
      async take() {
        const client = await pool.connect();
        return {
          async query(text, values) {
            if (role === "activity" && !prepared.has(client)) {
              prepared.add(client);
              // As with the embedded store, these entries outlast a killed process, and need not wait for the disk.
              await client.query("set synchronous_commit = off");
            }
            const { rows = [], rowCount } = await client.query(text, [...values]);
            return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
          },
          release: () => client.release(),
          destroy: () => client.release(true),
        };
      },
      end: () => pool.end(),
    };
  },

  async countUse(db, key, now, ends) {
    const { rows } = await sql<{ used: number }>`
      insert into tw_rates as w (digest, used, ends) values (${key}, 1, ${ends})
      on conflict (digest) do update set
        used = case when w.ends <= ${now} then 1 else w.used + 1 end,
        ends = case when w.ends <= ${now} then excluded.ends else w.ends end
      returning used`.execute(db);
    return rows[0]?.used ?? Number.POSITIVE_INFINITY;
  },
};
