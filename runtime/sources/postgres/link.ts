import { connect } from "node:net";
import type { QueryResult } from "kysely";
import pg from "pg";
import { within } from "../../base/within.js";
import type { Values } from "../../schema/schema.js";
import { withSettledTls } from "../../store/dialects/postgres-tls.js";
import { silence } from "../../store/dialects/remote-connection.js";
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

/** Statements that are sent together. Only the last takes values and gives rows, all of them text but small integers. */
class Exchange implements pg.Submittable {
  readonly #rows: Values[] = [];
  #fields: pg.FieldDef[] = [];
  #count = 0;

  constructor(
    private readonly statements: readonly string[],
    private readonly values: readonly unknown[],
    private readonly resolve: (result: QueryResult<unknown>) => void,
    readonly handleError: (error: unknown) => void,
  ) {}

  submit(connection: pg.Connection): void {
    connection.stream.cork();
    for (const [at, text] of this.statements.entries()) {
      const isLast = at === this.statements.length - 1;
      connection.parse({ name: "", text, types: [] }, true);
      connection.bind(
        { values: isLast ? this.values.map((value) => (value === null ? null : String(value))) : [] },
        true,
      );
      if (isLast) connection.describe({ type: "P" }, true);
      connection.execute({}, true);
    }
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
    this.#fields = fields;
  }

  handleDataRow({ fields: values }: { fields: (string | null)[] }): void {
    const row: Values = {};
    for (const [at, { name, dataTypeID }] of this.#fields.entries())
      row[name] = values[at] !== null && (dataTypeID === INT4 || dataTypeID === INT2) ? Number(values[at]) : values[at];
    this.#rows.push(row);
  }

  handleCommandComplete({ text }: { text: string }): void {
    this.#count = Number(text.split(" ").at(-1)) || 0;
  }

  handleEmptyQuery(): void {}

  handleReadyForQuery(): void {
    this.resolve({ rows: this.#rows, numAffectedRows: BigInt(this.#count) });
  }
}

export function opener(url: string): OpenLink {
  const connectionString = withSettledTls(url);
  return async (use) => {
    const client = new pg.Client({ connectionString, keepAlive: true, connectionTimeoutMillis: CONNECT_MS });
    let running: Promise<unknown> | undefined;
    const link = {
      isAlive: true,
      query(text: string, values: readonly unknown[]) {
        const statements = use === "read" ? [BEFORE_A_READ, text] : text === "begin" ? BEGIN : [text];
        const result = new Promise<QueryResult<unknown>>((resolve, reject) => {
          client.query(new Exchange(statements, values, resolve, reject));
        }).finally(() => {
          running = undefined;
        });
        running = result;
        return result;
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
