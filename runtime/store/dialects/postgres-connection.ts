import {
  type CompiledQuery,
  DeleteQueryNode,
  InsertQueryNode,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
  sql,
  UpdateQueryNode,
} from "kysely";
import pg from "pg";
import { digestOf } from "../../base/secret-token.js";
import { inQuerySpan } from "../../telemetry/spans.js";
import type { Uses } from "../rate-windows.js";
import type { Read } from "../shared-trips.js";
import { NEW_ROWS } from "../store.js";
import { postgres } from "./postgres.js";
import { Exchanges } from "./postgres-exchange.js";
import { withSettledTls } from "./postgres-tls.js";
import type { Remote, Role } from "./remote.js";
import type { Pool } from "./remote-driver.js";

/** Any number would do, since an advisory lock belongs to one database. */
const WRITE_LOCK = 0x746f6f6c;

function locksOf(part: string | undefined): string[] {
  if (part === undefined) return [`select pg_advisory_xact_lock(${WRITE_LOCK})`];
  const own = `select pg_advisory_xact_lock(x'${digestOf(part).slice(0, 16)}'::bigint)`;
  // The part comes first, so that a write which only waits for it does not keep the whole store from anyone.
  return [...(part === NEW_ROWS ? [] : [own]), `select pg_advisory_xact_lock_shared(${WRITE_LOCK})`];
}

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

/** It takes long to make, and keeps nothing from one query to the next. */
const COMPILER = new PostgresQueryCompiler();

export const postgresRemote: Remote = {
  dialect: postgres,
  kysely: {
    createAdapter: () => new PostgresAdapter(),
    createIntrospector: (db) => new PostgresIntrospector(db),
    createQueryCompiler: () => COMPILER,
  },
  begin: (silenceMs, mostMs, part) => [
    [
      "begin isolation level read committed",
      allow(silenceMs),
      // Only this one ends a transaction whose statement has come in by half. PostgreSQL has it since 17.
      ...(mostMs === undefined ? [] : [setIfKnown("transaction_timeout", mostMs)]),
      "set local lock_timeout = '1s'",
      ...locksOf(part),
      "set local lock_timeout to default",
      // A session hears of the tables that were made while it waited only when it next locks a table.
      "select from pg_catalog.pg_class where false",
    ].join("; "),
  ],
  allow,
  isBusy: (error) => codeOf(error) === "55P03",
  isAborted: (error) => codeOf(error) === "25P02",
  // Class 08 is a broken connection, 57P a server that is shutting down, and the other two a transaction past its time.
  isRefusal: (error) => error instanceof pg.DatabaseError && !/^(08|57P|25P03|25P04)/.test(error.code ?? ""),

  poolsAt(url) {
    const connectionString = withSettledTls(url);
    return (max, role) => newPool(connectionString, max, role);
  },

  sharesTrips: true,
  // Rows are locked in one order, or two replicas could each wait for the other's.
  counting: (db, queries) => (uses, now) =>
    queries.run(
      db,
      "count",
      [JSON.stringify(uses), now],
      ([uses, now]) => sql<Uses>`
      insert into tw_rates as w (digest, used, ends)
      select * from json_to_recordset(${uses}) as uses (digest text, used bigint, ends bigint) order by digest collate "C"
      on conflict (digest) do update set
        used = case when w.ends <= ${now} then 0 else w.used end + excluded.used,
        ends = case when w.ends <= ${now} then excluded.ends else w.ends end
      returning digest, used, ${sql.raw(UNSYNCED)}`,
    ),
};

const parserOf = (id: number) => (id === INT8 || id === NUMERIC ? Number : pg.types.getTypeParser(id));

function newPool(connectionString: string, max: number, role: Role): Pool {
  const pool = new pg.Pool({
    connectionString,
    max,
    keepAlive: true,
    connectionTimeoutMillis: role === "writer" || role === "parts" ? 30_000 : 10_000,
    types: { getTypeParser: parserOf },
  });
  // A connection that breaks between statements is reported by the next one.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const known = new WeakMap<pg.PoolClient, Exchanges>();
  return {
    async take() {
      const client = await pool.connect();
      const exchanges = known.get(client) ?? new Exchanges(client, parserOf);
      known.set(client, exchanges);
      const repeat = (reads: readonly Read[]) =>
        inQuerySpan("postgres", reads[0]?.text ?? "", () =>
          exchanges.send(reads.map(({ text, values }) => ({ text, values, isRepeated: true }))),
        );
      return {
        async query(query) {
          const text = role === "activity" ? unsynced(query) : query.sql;
          if (query.isRepeated) return (await repeat([{ text, values: query.parameters }]))[0] as QueryResult<unknown>;
          const { rows = [], rowCount } = await inQuerySpan("postgres", text, () =>
            client.query(text, [...query.parameters]),
          );
          return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
        },
        readEach: async (reads) => (await repeat(reads)).map(({ rows }) => rows),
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
