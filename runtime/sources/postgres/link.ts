import { connect } from "node:net";
import type { QueryResult } from "kysely";
import pg from "pg";
import { within } from "../../base/within.js";
import { Exchanges, type Statement } from "../../store/dialects/postgres-exchange.js";
import { withSettledTls } from "../../store/dialects/postgres-tls.js";
import { silence } from "../../store/dialects/remote-connection.js";
import type { Read } from "../../store/shared-trips.js";
import type { OpenLink } from "../link-pool.js";
import { CONNECT_MS } from "../link-pool.js";

const { INT2, INT4 } = pg.types.builtins;

/**
 * These hold for one transaction, since a pooler hands a session's settings on to someone else. A read is sent with
 * them in one round trip, and the two statements are one transaction.
 */
const IN_UTC = "set_config('timezone', 'UTC', true)";
export const BEFORE_A_READ: string = `select where ${IN_UTC} || set_config('transaction_read_only', 'on', true) is null`;
export const BEGIN: readonly string[] = ["begin isolation level read committed", `select where ${IN_UTC} is null`];

/** All is text but small integers. */
const parserOf = (id: number) => (id === INT4 || id === INT2 ? Number : String);

export function opener(url: string): OpenLink {
  const connectionString = withSettledTls(url);
  return async (use) => {
    const client = new pg.Client({ connectionString, keepAlive: true, connectionTimeoutMillis: CONNECT_MS });
    const exchanges = new Exchanges(client, parserOf);
    let running: Promise<unknown> | undefined;
    const send = (statements: readonly Statement[]) => {
      const results = exchanges.send(statements).finally(() => {
        running = undefined;
      });
      running = results;
      return results;
    };
    const link = {
      isAlive: true,
      async query(text: string, values: readonly unknown[], isRepeated?: boolean) {
        const statements: Statement[] =
          use === "read"
            ? [
                { text: BEFORE_A_READ, isRepeated },
                { text, values, isRepeated },
              ]
            : text === "begin"
              ? BEGIN.map((each) => ({ text: each }))
              : [{ text, values }];
        return (await send(statements)).at(-1) as QueryResult<unknown>;
      },
      async readEach(reads: readonly Read[]) {
        const results = await send(
          [{ text: BEFORE_A_READ, values: [] }, ...reads].map(({ text, values }) => ({
            text,
            values,
            isRepeated: true,
          })),
        );
        return results.slice(1).map(({ rows }) => rows);
      },
      close() {
        if (!running) return void client.end().catch(() => {});
        cancel(client);
        // A pooler passes the request on only while this connection is open.
        within(CONNECT_MS, running, silence)
          .catch(() => {})
          .then(() => client.connection.stream.destroy());
      },
    };
    const lose = (): void => {
      link.isAlive = false;
    };
    await client.on("error", lose).on("end", lose).connect();
    return link;
  };
}

/** The protocol takes this request on a connection of its own, with no sign-in. */
function cancel(client: pg.Client): void {
  const { host, port, processID, secretKey } = client as pg.Client & Record<"processID" | "secretKey", number>;
  const request = Buffer.alloc(16);
  for (const [at, number] of [16, 80_877_102, processID, secretKey].entries()) request.writeInt32BE(number, at * 4);
  const socket = host.startsWith("/") ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
  socket
    .on("error", () => {})
    .setTimeout(CONNECT_MS, () => socket.destroy())
    .resume()
    .write(request);
}
