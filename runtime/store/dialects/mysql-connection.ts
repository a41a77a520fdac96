import { MysqlAdapter, MysqlIntrospector, MysqlQueryCompiler, sql } from "kysely";
import type { ConnectionOptions } from "mysql2/promise";
import { createPool, type PoolOptions, type QueryError, type ResultSetHeader } from "mysql2/promise";
import { inQuerySpan } from "../../telemetry/spans.js";
import { isLoopback } from "../../text/loopback.js";
import { mysql } from "./mysql.js";
import { optionsWithTls } from "./mysql-tls.js";
import type { Remote } from "./remote.js";
import type { Pool } from "./remote-driver.js";

/** A named lock belongs to the whole server, and outlasts the commit that each change of a table implies. */
const WRITE_LOCK = "concat('toolwright:', left(sha2(database(), 256), 40))";

/** mysql2 escapes values with backslashes, which a server's own `sql_mode` could turn off. */
const SESSION =
  "set sql_mode = 'STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY', transaction_isolation = 'READ-COMMITTED', time_zone = '+00:00'";

const ENDED_FOR_SILENCE = 4031;

/** For silence between statements, in the middle of one, and while its rows are sent. */
const setLimits = (seconds: number | "default"): string =>
  `set wait_timeout = ${seconds}, net_read_timeout = ${seconds}, net_write_timeout = ${seconds}`;

const allow = (ms: number): string => setLimits(Math.ceil(ms / 1000));

export const mysqlRemote: Remote = {
  dialect: mysql,
  kysely: {
    createAdapter: () => new MysqlAdapter(),
    createIntrospector: (db) => new MysqlIntrospector(db),
    createQueryCompiler: () => new MysqlQueryCompiler(),
  },
  // With `begin`, every statement after a migration's first change of a table would commit by itself. Without the lock,
  // the -1 is refused, and then nothing is set.
  begin: (silenceMs) => `${allow(silenceMs)}, autocommit = if(get_lock(${WRITE_LOCK}, 1), 0, -1)`,
  allow,
  afterwards: `${setLimits("default")}, autocommit = if(release_lock(${WRITE_LOCK}), 1, -1)`,
  isBusy: (error) => (error as QueryError).code === "ER_WRONG_VALUE_FOR_VAR",
  isRefusal(error) {
    const { errno, sqlState = "" } = error as QueryError;
    return errno !== ENDED_FOR_SILENCE && /^(?!08|70100)./.test(sqlState);
  },

  poolsAt(url) {
    const options = { ...connectionOptions(url), decimalNumbers: true };
    return (connectionLimit) => newPool({ ...options, connectionLimit });
  },

  // MySQL has no `returning`, but hands back whatever `last_insert_id` was last given.
  async countUse(db, key, now, ends) {
    const { insertId } = await sql`
      insert into tw_rates (digest, used, ends) values (${key}, last_insert_id(1), ${ends})
      on duplicate key update
        used = last_insert_id(if(ends <= ${now}, 1, used + 1)),
        ends = if(ends <= ${now}, ${ends}, ends)`.execute(db);
    return insertId ? Number(insertId) : Number.POSITIVE_INFINITY;
  },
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
