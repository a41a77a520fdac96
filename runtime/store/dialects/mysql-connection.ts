import { MysqlAdapter, MysqlIntrospector, MysqlQueryCompiler, sql } from "kysely";
import type { ConnectionOptions } from "mysql2/promise";
import { createPool, type PoolOptions, type QueryError, type ResultSetHeader } from "mysql2/promise";
import { digestOf } from "../../base/secret-token.js";
import { inQuerySpan } from "../../telemetry/spans.js";
import { isLoopback } from "../../text/loopback.js";
import { NEW_ROWS } from "../store.js";
import { mysql } from "./mysql.js";
import { optionsWithTls } from "./mysql-tls.js";
import type { Remote } from "./remote.js";
import type { Pool } from "./remote-driver.js";

/** A named lock belongs to the whole server, and outlasts the commit that each change of a table implies. */
const WRITE_LOCK = "concat('toolwright:', left(sha2(database(), 256), 40))";
const lockOf = (part: string): string =>
  `concat('toolwright:', left(sha2(concat(database(), '${digestOf(part)}'), 256), 40))`;

/**
 * A named lock cannot be shared. So writes to parts share the lock on this row, and a write to the whole store waits
 * for that too. They go on only if nobody has the whole, which they ask once they hold the row.
 */
const holdingRow = (how: "share" | "update"): string =>
  `select /*+ max_execution_time(1000) */ 1 from tw_meta where name = 'cursorKey' for ${how}`;
/** With `begin`, every statement after a migration's first change of a table would commit by itself. */
const beginIf = (isOurs: string): string => `autocommit = if(${isOurs}, 0, -1)`;

function begin(silenceMs: number, _mostMs: unknown, part: string | undefined): string[] {
  // Without the lock, the -1 is refused, and then nothing is set.
  const taking = (isOurs: string): string => `${allow(silenceMs)}, ${beginIf(isOurs)}`;
  if (part === undefined) return [taking(`get_lock(${WRITE_LOCK}, 1)`), holdingRow("update")];
  const awaitingWhole = `if(get_lock(${WRITE_LOCK}, 1), release_lock(${WRITE_LOCK}), 0)`;
  return [
    taking(`${part === NEW_ROWS ? "" : `get_lock(${lockOf(part)}, 1) and `}${awaitingWhole}`),
    holdingRow("share"),
    `set ${beginIf(`is_free_lock(${WRITE_LOCK})`)}`,
  ];
}

/** mysql2 escapes values with backslashes, which a server's own `sql_mode` could turn off. */
const SESSION =
  "set sql_mode = 'STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY', transaction_isolation = 'READ-COMMITTED', time_zone = '+00:00'";

const ENDED_FOR_SILENCE = 4031;

/** For silence between statements, in the middle of one, and while its rows are sent. */
const setLimits = (seconds: number | "default"): string =>
  `set wait_timeout = ${seconds}, net_read_timeout = ${seconds}, net_write_timeout = ${seconds}`;

const allow = (ms: number): string => setLimits(Math.ceil(ms / 1000));

/** It takes long to make, and keeps nothing from one query to the next. */
const COMPILER = new MysqlQueryCompiler();

export const mysqlRemote: Remote = {
  dialect: mysql,
  kysely: {
    createAdapter: () => new MysqlAdapter(),
    createIntrospector: (db) => new MysqlIntrospector(db),
    createQueryCompiler: () => COMPILER,
  },
  begin,
  allow,
  afterwards: `${setLimits("default")}, autocommit = release_all_locks() >= 0`,
  isBusy: (error) =>
    /^ER_(WRONG_VALUE_FOR_VAR|QUERY_TIMEOUT|LOCK_WAIT_TIMEOUT|(USER_)?LOCK_DEADLOCK)$/.test((error as QueryError).code),
  isUnmade: (error) => (error as QueryError).code === "ER_NO_SUCH_TABLE",
  isRefusal(error) {
    const { errno, sqlState = "" } = error as QueryError;
    return errno !== ENDED_FOR_SILENCE && /^(?!08|70100)./.test(sqlState);
  },

  poolsAt(url) {
    const options = { ...connectionOptions(url), decimalNumbers: true };
    return (connectionLimit) => newPool({ ...options, connectionLimit });
  },

  // MySQL has no `returning`, but hands back whatever `last_insert_id` was last given.
  counting: (db) => (uses, now) =>
    Promise.all(
      uses.map(async ({ digest, used, ends }) => {
        const { insertId } = await sql`
          insert into tw_rates (digest, used, ends) values (${digest}, last_insert_id(${used}), ${ends})
          on duplicate key update
            used = last_insert_id(if(ends <= ${now}, 0, used) + ${used}),
            ends = if(ends <= ${now}, ${ends}, ends)`.execute(db);
        return { digest, used: insertId ? Number(insertId) : Number.POSITIVE_INFINITY };
      }),
    ),
};

export function connectionOptions(url: string): ConnectionOptions {
  // Without TLS, MySQL sends the key that protects the password. Only on loopback can nobody swap it on the way.
  const allowPublicKeyRetrieval = isLoopback(new URL(url).hostname);
  return { ...optionsWithTls(url), ...{ allowPublicKeyRetrieval }, charset: "utf8mb4" };
}

function newPool(options: PoolOptions): Pool {
  const pool = createPool(options);
  const prepared = new WeakSet<object>();
  return {
    async take() {
      const link = await pool.getConnection();
      return {
        async query({ sql: text, parameters }) {
          if (!prepared.has(link.connection)) {
            await link.query(SESSION);
            prepared.add(link.connection);
          }
          const [result] = await inQuerySpan("mysql", text, () => link.query(text, [...parameters]));
          if (Array.isArray(result)) return { rows: result };
          const { affectedRows, insertId } = result as ResultSetHeader;
          return { rows: [], numAffectedRows: BigInt(affectedRows), insertId: BigInt(insertId) };
        },
        release: () => link.release(),
        destroy: () => link.destroy(),
      };
    },
    end: () => pool.end(),
  };
}
