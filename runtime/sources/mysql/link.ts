import type { QueryResult } from "kysely";
import { type ConnectionOptions, createConnection, type ExecuteValues, type ResultSetHeader } from "mysql2/promise";
import { within } from "../../base/within.js";
import { connectionOptions } from "../../store/dialects/mysql-connection.js";
import { silence } from "../../store/dialects/remote-connection.js";
import type { OpenLink, SourceLink, Use } from "../link-pool.js";
import { CONNECT_MS } from "../link-pool.js";

/** A query on the store must mean the same on every database. */
const STANDARD_MODES = ["ANSI_QUOTES", "PIPES_AS_CONCAT", "NO_BACKSLASH_ESCAPES"];
/** A value that does not fit is refused and not cut, and a key of 0 is not replaced by the next one. */
const OUR_MODES = ["STRICT_ALL_TABLES", "NO_AUTO_VALUE_ON_ZERO"];

export function opener(url: string, isStore: boolean): OpenLink {
  const options: ConnectionOptions = {
    ...connectionOptions(url),
    ...{ connectTimeout: CONNECT_MS, enableKeepAlive: true, maxPreparedStatements: 100 },
    ...{ supportBigNumbers: true, dateStrings: true },
  };
  return async (use) => {
    const connection = await createConnection(options);
    let isRunning = false;
    const link = {
      isAlive: true,
      async query(text: string, values: readonly unknown[]): Promise<QueryResult<unknown>> {
        isRunning = true;
        // Only a prepared statement keeps its values apart, and a transaction's own statements cannot be prepared.
        const sent = values.length > 0 ? connection.execute(text, values as ExecuteValues) : connection.query(text);
        const [result] = await sent.finally(() => {
          isRunning = false;
        });
        if (Array.isArray(result)) return { rows: result };
        const { affectedRows, insertId } = result as ResultSetHeader;
        return { rows: [], numAffectedRows: BigInt(affectedRows), insertId: BigInt(insertId) };
      },
      close() {
        if (isRunning) kill(options, connection.threadId).catch(() => {});
        connection.destroy();
      },
    };
    const lose = (): void => {
      link.isAlive = false;
    };
    connection.on("error", lose).on("end", lose);
    await within(CONNECT_MS, settle(link, use, isStore), silence).catch((error) => {
      connection.destroy();
      throw error;
    });
    return link;
  };
}

async function settle(link: SourceLink, use: Use, isStore: boolean): Promise<void> {
  const [{ modes = "" } = {}] = (await link.query("select @@sql_mode as modes", [])).rows as { modes?: string }[];
  const kept = modes
    .split(",")
    .filter((mode) => mode && !/^(NO_BACKSLASH_ESCAPES|PAD_CHAR_TO_FULL_LENGTH)$/.test(mode));
  await link.query(
    `set sql_mode = '${[...kept, ...OUR_MODES, ...(isStore ? STANDARD_MODES : [])]}', time_zone = '+00:00',
      transaction_isolation = 'READ-COMMITTED', transaction_read_only = ${use === "read"}`,
    [],
  );
}

/** MySQL goes on with a statement whose client has gone. Any user may end their own connections. */
async function kill(options: ConnectionOptions, thread: number): Promise<void> {
  const other = await createConnection(options);
  await other.query({ sql: `kill ${thread}`, timeout: CONNECT_MS }).finally(() => other.destroy());
}
