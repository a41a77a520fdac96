import { PostgresAdapter, PostgresIntrospector, PostgresQueryCompiler, sql } from "kysely";
import pg from "pg";
import { postgres } from "./postgres.js";
import type { Remote } from "./remote.js";

/** Any number would do, since an advisory lock belongs to one database. */
const WRITE_LOCK = 0x746f6f6c;
const { INT8, NUMERIC } = pg.types.builtins;

export const postgresRemote: Remote = {
  dialect: postgres,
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
