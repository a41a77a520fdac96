import { MysqlAdapter, MysqlIntrospector, MysqlQueryCompiler, sql } from "kysely";
import { createPool, type ResultSetHeader } from "mysql2/promise";
import { isLoopback } from "../../http/origin.js";
import { mysql } from "./mysql.js";
import type { Remote } from "./remote.js";

/** A named lock belongs to the whole server, and outlasts the commit that each change of a table implies. */
const WRITE_LOCK = "concat('toolwright:', left(sha2(database(), 256), 40))";

/** mysql2 escapes values with backslashes, which a server's own `sql_mode` could turn off. */
const SESSION = "set sql_mode = 'STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY', transaction_isolation = 'READ-COMMITTED'";

export const mysqlRemote: Remote = {
  dialect: mysql,
  kysely: {
    createAdapter: () => new MysqlAdapter(),
    createIntrospector: (db) => new MysqlIntrospector(db),
    createQueryCompiler: () => new MysqlQueryCompiler(),
  },
  // With `begin`, every statement after a migration's first change of a table would commit by itself.
  begin: [`set autocommit = 0, @locked = get_lock(${WRITE_LOCK}, -1)`],
  afterwards: [`set autocommit = 1, @locked = release_lock(${WRITE_LOCK})`],
  isRefusal: (error) => /^(?!08|70100)./.test((error as { sqlState?: string }).sqlState ?? ""),

  pool(uri, connectionLimit) {
    // Without TLS, MySQL sends the key that protects the password. Only on loopback can nobody swap it on the way.
    const allowPublicKeyRetrieval = isLoopback(new URL(uri).hostname);
    const pool = createPool({
      uri,
      connectionLimit,
      allowPublicKeyRetrieval,
      charset: "utf8mb4",
      decimalNumbers: true,
    });
    const prepared = new WeakSet<object>();
    return {
      async take() {
        const link = await pool.getConnection();
        return {
          async query(text, values) {
            if (!prepared.has(link.connection)) {
              await link.query(SESSION);
              prepared.add(link.connection);
            }
            const [result] = await link.query(text, [...values]);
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
