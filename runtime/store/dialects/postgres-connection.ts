import {
  type CompiledQuery,
  DeleteQueryNode,
  InsertQueryNode,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  sql,
  UpdateQueryNode,
} from "kysely";
import pg from "pg";
import { inQuerySpan } from "../../telemetry/spans.js";
import { postgres } from "./postgres.js";
import { withSettledTls } from "./postgres-tls.js";
import type { Remote, Role } from "./remote.js";
import type { Pool } from "./remote-driver.js";

/** Any number would do, since an advisory lock belongs to one database. */
const WRITE_LOCK = 0x746f6f6c;
/**
 * As with the embedded store, activity outlasts a killed process, and need not wait for the disk. Each statement says
 * so for itself, since a pooler hands a session's settings on to the next transaction, whoever's it is.
 */
const UNSYNCED = "set_config('synchronous_commit', 'off', true)";
const { INT8, NUMERIC } = pg.types.builtins;

const codeOf = (error: unknown) => (error instanceof pg.DatabaseError ? error.code : undefined);

const setIfKnown = (name: string, ms: number): string =>
  `select set_config('${name}', '${ms}', true) where current_setting('${name}', true) is not null`;

/** A server that is sending rows which nobody reads is not idle, and only TCP can give up on that. */
const allow = (ms: number): string =>
  `set local idle_in_transaction_session_timeout = ${ms}; ${setIfKnown("tcp_user_timeout", ms)}`;

export const postgresRemote: Remote = {
  dialect: postgres,
  kysely: {
    createAdapter: () => new PostgresAdapter(),
    createIntrospector: (db) => new PostgresIntrospector(db),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  },
  begin: (silenceMs, mostMs) =>
    [
      "begin isolation level read committed",
      allow(silenceMs),
      // Only this one ends a transaction whose statement has come in by half. PostgreSQL has it since 17.
      ...(mostMs === undefined ? [] : [setIfKnown("transaction_timeout", mostMs)]),
      "set local lock_timeout = '1s'",
      `select pg_advisory_xact_lock(${WRITE_LOCK})`,
      "set local lock_timeout to default",
      // A session hears of the tables that were made while it waited only when it next locks a table.
      "select from pg_catalog.pg_class where false",
    ].join("; "),
  allow,
  isBusy: (error) => codeOf(error) === "55P03",
  isAborted: (error) => codeOf(error) === "25P02",
  // Class 08 is a broken connection, 57P a server that is shutting down, and the other two a transaction past its time.
  isRefusal: (error) => error instanceof pg.DatabaseError && !/^(08|57P|25P03|25P04)/.test(error.code ?? ""),

  poolsAt(url) {
    const connectionString = withSettledTls(url);
    return (max, role) => newPool(connectionString, max, role);
  },

  async countUse(db, key, now, ends) {
    const { rows } = await sql<{ used: number }>`
      insert into tw_rates as w (digest, used, ends) values (${key}, 1, ${ends})
      on conflict (digest) do update set
        used = case when w.ends <= ${now} then 1 else w.used + 1 end,
        ends = case when w.ends <= ${now} then excluded.ends else w.ends end
      returning used, ${sql.raw(UNSYNCED)}`.execute(db);
    return rows[0]?.used ?? Number.POSITIVE_INFINITY;
  },
};

function newPool(connectionString: string, max: number, role: Role): Pool {
  const pool = new pg.Pool({
    connectionString,
    max,
    keepAlive: true,
    connectionTimeoutMillis: role === "writer" ? 30_000 : 10_000,
    types: { getTypeParser: (id: number) => (id === INT8 || id === NUMERIC ? Number : pg.types.getTypeParser(id)) },
  });
  // A connection that breaks between statements is reported by the next one.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  return {
    async take() {
      const client = await pool.connect();
      return {
        async query(query) {
          const text = role === "activity" ? unsynced(query) : query.sql;
          const { rows = [], rowCount } = await inQuerySpan("postgres", text, () =>
            client.query(text, [...query.parameters]),
          );
          return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
        },
        release: () => client.release(),
        destroy: () => client.release(true),
      };
    },
    end: () => pool.end(),
  };
}

function unsynced({ sql: text, query }: CompiledQuery): string {
  const isWrite = InsertQueryNode.is(query) || UpdateQueryNode.is(query) || DeleteQueryNode.is(query);
  return isWrite && !query.returning ? `${text} returning ${UNSYNCED}` : text;
}
