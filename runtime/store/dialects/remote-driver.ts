import { CompiledQuery, type DatabaseConnection, type Driver, type QueryResult } from "kysely";
import { ToolError } from "../../tool-error.js";
import { within } from "../../within.js";

/** One connection to a database server, taken from its library's pool. */
export interface Link {
  query(text: string, values: readonly unknown[]): Promise<QueryResult<unknown>>;
  release(): void;
  destroy(): void;
}

export interface Pool {
  take(): Promise<Link>;
  end(): Promise<void>;
}

/** What the driver must know of one kind of database server. */
export interface Conversation {
  /** Starts a transaction and takes the database's one write lock. */
  readonly begin: readonly string[];
  /** Follows a commit or a rollback. */
  readonly afterwards: readonly string[];
  /** Whether the server refused just this statement, and the connection is as good as before. */
  isRefusal(error: unknown): boolean;
}

/** Its message is safe to show to anyone: it names no host, user or password. */
export class DatabaseDown extends Error {}

const CAUSES: Record<string, string> = {
  "28000": "it refused the user name or password",
  "28P01": "it refused the user name or password",
  ER_ACCESS_DENIED_ERROR: "it refused the user name or password",
  ER_DBACCESS_DENIED_ERROR: "this user may not use it",
  PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED: "its password needs TLS, so add ?ssl={} to the URL",
  "3D000": "there is no database of that name, so create it first",
  ER_BAD_DB_ERROR: "there is no database of that name, so create it first",
};

function down(error: unknown): DatabaseDown {
  const { code = "no answer" } = error as { code?: string };
  return new DatabaseDown(`The database cannot be reached: ${CAUSES[code] ?? code}. Check --database and its server.`);
}

/** A server that is stopped or cut off answers nothing at all, and no caller should wait for that. */
const silence = (): Error => new Error("The database did not answer.");

class Connection implements DatabaseConnection {
  readonly #link: Link;
  readonly #conversation: Conversation;
  readonly #timeoutMs: number;
  #lost: DatabaseDown | undefined;

  constructor(link: Link, conversation: Conversation, timeoutMs: number) {
    this.#link = link;
    this.#conversation = conversation;
    this.#timeoutMs = timeoutMs;
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.#lost) throw this.#lost;
    try {
      return (await within(this.#timeoutMs, this.#link.query(sql, parameters), silence)) as QueryResult<Row>;
    } catch (error) {
      throw this.#conversation.isRefusal(error) ? error : this.lose(error);
    }
  }

  streamQuery(): never {
    throw new Error("The store does not stream. Read in pages.");
  }

  /** A connection whose state is unknown is closed, which makes the server roll back and free the lock. */
  async steer(statements: readonly string[]): Promise<void> {
    try {
      for (const statement of statements) await this.executeQuery(CompiledQuery.raw(statement));
    } catch (error) {
      throw this.lose(error);
    }
  }

  lose(error: unknown): DatabaseDown {
    if (!this.#lost) this.#link.destroy();
    this.#lost ??= down(error);
    return this.#lost;
  }

  get isLost(): boolean {
    return this.#lost !== undefined;
  }

  release(): void {
    if (!this.#lost) this.#link.release();
  }
}

const CONNECT_MS = 30_000;

/** Kysely's own drivers have no time limit, and keep a connection whose rollback failed. */
export function remoteDriver(pool: Pool, conversation: Conversation, timeoutMs: number): Driver {
  return {
    init: async () => {},
    async acquireConnection() {
      const taking = pool.take();
      const link = await within(Math.min(timeoutMs, CONNECT_MS), taking, silence).catch((error) => {
        taking.then((late) => late.release()).catch(() => {});
        throw down(error);
      });
      return new Connection(link, conversation, timeoutMs);
    },
    beginTransaction: (connection: Connection) => connection.steer(conversation.begin),
    async commitTransaction(connection: Connection) {
      const wasLost = connection.isLost;
      await connection.steer(["commit"]).catch((error) => {
        if (wasLost) throw error;
        throw new ToolError("unavailable", "The database went away as it saved. Check whether the change was made.");
      });
      await connection.steer(conversation.afterwards).catch(() => {});
    },
    rollbackTransaction: (connection: Connection) =>
      connection.steer(["rollback", ...conversation.afterwards]).catch(() => {}),
    releaseConnection: async (connection: Connection) => connection.release(),
    destroy: () => pool.end(),
  };
}
