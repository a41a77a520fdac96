import type { Driver } from "kysely";
import { ToolError } from "../../base/tool-error.js";
import { within } from "../../base/within.js";
import type { Turn } from "../store.js";
import { down } from "./database-down.js";
import { Connection, type Link, silence } from "./remote-connection.js";

export { DatabaseDown } from "./database-down.js";

export interface Pool {
  take(): Promise<Link>;
  end(): Promise<void>;
}

/** What the driver must know of one kind of database server. */
export interface Conversation {
  /**
   * The statements that start a transaction, limit it as `allow` does, and wait a second for its turn. A server that
   * can also end a transaction by its age does so after `mostMs`.
   */
  begin(silenceMs: number, mostMs: number | undefined, part: Turn["part"]): readonly string[];
  /** Has the server end this transaction once it has heard nothing for so long. */
  allow(silenceMs: number): string;
  /** Follows a commit or a rollback, also that of a `begin` that failed. */
  readonly afterwards?: string;
  /** Whether `begin` failed only because someone else kept the lock. */
  isBusy(error: unknown): boolean;
  /** Whether a statement of `begin` failed because the store has no tables yet. */
  isUnmade?(error: unknown): boolean;
  /** Whether an earlier statement failed, and the transaction takes no other until it is rolled back. */
  isAborted?(error: unknown): boolean;
  /** Whether the server refused just this statement, and the connection is as good as before. */
  isRefusal(error: unknown): boolean;
}

const CONNECT_MS = 30_000;
/** How long the process of a write outside a call may be silent. */
const SILENCE_MS = 30_000;
/** A server counts silence from the last statement, so a transaction tells it this often how much is left. */
const RENEW_MS = 500;
/** A call that ends just in time must still get to commit. */
const LEAST_SILENCE_MS = 2000;
const COMMIT_MS = 5000;

/** Kysely's own drivers have no time limit, and keep a connection whose rollback failed. */
export function remoteDriver(pool: Pool, conversation: Conversation, timeoutMs: number, turn?: Turn): Driver {
  return {
    init: async () => {},
    acquireConnection: () => takeConnection(pool, conversation, timeoutMs),
    beginTransaction: (connection: Connection) => takeTurn(connection, conversation, timeoutMs, turn),
    async commitTransaction(connection: Connection) {
      connection.stopRepeating();
      const wasLost = connection.isLost;
      await connection.steer("commit").catch((error) => {
        if (wasLost) throw error;
        throw new ToolError("unavailable", "The database went away as it saved. Check whether the change was made.");
      });
      await tidy(connection, conversation).catch(() => {});
    },
    async rollbackTransaction(connection: Connection) {
      connection.stopRepeating();
      await connection
        .steer("rollback")
        .then(() => tidy(connection, conversation))
        .catch(() => {});
    },
    releaseConnection: async (connection: Connection) => connection.release(),
    destroy: () => pool.end(),
  };
}

export async function takeConnection(pool: Pool, conversation: Conversation, timeoutMs: number): Promise<Connection> {
  const taking = pool.take();
  const link = await within(Math.min(timeoutMs, CONNECT_MS), taking, silence).catch((error) => {
    taking.then((late) => late.release()).catch(() => {});
    throw down(error);
  });
  return new Connection(link, conversation.isRefusal, timeoutMs);
}

async function tidy(connection: Connection, { afterwards }: Conversation): Promise<void> {
  if (afterwards) await connection.steer(afterwards);
}

/** Gives false if another write kept the turn. */
async function began(
  connection: Connection,
  { isBusy, isUnmade }: Conversation,
  statements: readonly string[],
): Promise<boolean> {
  let wasBusy = false;
  const isExpected = (error: unknown): boolean => {
    wasBusy = isBusy(error);
    return wasBusy || isUnmade?.(error) === true;
  };
  for (const statement of statements) if (!(await connection.steer(statement, isExpected))) break;
  return !wasBusy;
}

/** It waits a second at a time, so that a write which nobody wants any more soon frees its connection. */
async function takeTurn(connection: Connection, conversation: Conversation, longestWaitMs: number, turn?: Turn) {
  const limitMs = turn?.limitMs;
  const ends = performance.now() + (limitMs ?? longestWaitMs);
  const leftMs = () => Math.ceil(ends - performance.now());
  const silenceMs = () => (limitMs === undefined ? SILENCE_MS : Math.max(leftMs(), LEAST_SILENCE_MS));

  while (turn?.isWanted() !== false && leftMs() > 0) {
    const begin = conversation.begin(silenceMs(), limitMs === undefined ? undefined : leftMs() + COMMIT_MS, turn?.part);
    if (await began(connection, conversation, begin)) {
      connection.repeat(RENEW_MS, () => connection.steer(conversation.allow(silenceMs()), conversation.isAborted));
      return;
    }
    await connection.steer("rollback");
    await tidy(connection, conversation);
  }
  throw new ToolError(
    "unavailable",
    "Another write kept the database for too long. Nothing was changed, so try again.",
  );
}
