import { Kysely, type Dialect as KyselyDialect } from "kysely";
import { ToolError } from "../../base/tool-error.js";
import { CompiledQueries } from "../compiled-queries.js";
import { END_OF_TURN } from "../gathering.js";
import type { CountUses, RateWindows } from "../rate-windows.js";
import { sharedWindows } from "../rate-windows.js";
import { SharedReads } from "../shared-reads.js";
import type { Read } from "../shared-trips.js";
import { SharedTrips } from "../shared-trips.js";
import type { Dialect, Store, Turn } from "../store.js";
import { NEW_ROWS } from "../store.js";
import type { Database } from "../tables.js";
import { fenced } from "./fenced-driver.js";
import { PartQueues } from "./part-queues.js";
import { type Conversation, type Pool, remoteDriver, takeConnection } from "./remote-driver.js";

export type Role = "reader" | "writer" | "parts" | "activity";

/** A kind of database server. */
export interface Remote extends Conversation {
  readonly dialect: Dialect;
  readonly kysely: Omit<KyselyDialect, "createDriver">;
  /** Refuses a URL whose TLS options are unclear, before anything connects. */
  poolsAt(url: string): (size: number, role: Role) => Pool;
  /** Whether its links have `readEach`. */
  readonly sharesTrips?: boolean;
  counting(db: Database, queries: CompiledQueries): CountUses;
}

/** The writer waits for other replicas' migrations, and runs its own. */
const CONNECTIONS: Record<Role, { size: number; timeoutMs: number }> = {
  reader: { size: 8, timeoutMs: 10_000 },
  activity: { size: 4, timeoutMs: 10_000 },
  writer: { size: 1, timeoutMs: 300_000 },
  parts: { size: 8, timeoutMs: 300_000 },
};

export async function openRemote(url: string): Promise<{ store: Store; rates: RateWindows }> {
  const remote = await remoteOf(url);
  const newPool = remote.poolsAt(url);
  const poolFor = (role: Role): Pool => newPool(CONNECTIONS[role].size, role);
  const pools = {
    reader: poolFor("reader"),
    activity: poolFor("activity"),
    writer: poolFor("writer"),
    parts: poolFor("parts"),
  };
  const connect = (role: Role, turn?: Turn, pool = pools[role]): Database => {
    const createDriver = () => fenced(remoteDriver(pool, remote, CONNECTIONS[role].timeoutMs, turn));
    return new Kysely({ dialect: { ...remote.kysely, createDriver } });
  };
  const [reader, activity, queues] = [connect("reader"), connect("activity"), new PartQueues(pools.parts)];
  const readEach = async (reads: readonly Read[]): Promise<unknown[][]> => {
    const connection = await takeConnection(pools.reader, remote, CONNECTIONS.reader.timeoutMs);
    return connection.readEach(reads).finally(() => connection.release());
  };
  const trips = new SharedTrips((reads) => ({ rows: readEach(reads) }));
  const read = (text: string, values: readonly unknown[]): Promise<unknown[]> =>
    trips.read({ text, values }, async () => (await readEach([{ text, values }]))[0] as unknown[]);
  const queries = new CompiledQueries(remote.sharesTrips ? { db: reader, read } : undefined);
  return {
    store: {
      reader,
      writer: connect("writer"),
      writerFor(turn) {
        if (turn.part === undefined) return connect("writer", turn);
        return connect("parts", turn, turn.part === NEW_ROWS ? pools.parts : queues.for(turn.part));
      },
      activity,
      dialect: remote.dialect,
      queries,
      shared: new SharedReads(),
      close: async () => void (await Promise.allSettled(Object.values(pools).map((pool) => pool.end()))),
    },
    rates: sharedWindows(activity, remote.counting(activity, queries), END_OF_TURN),
  };
}

/** The URL may hold a password, so no message repeats it. */
async function remoteOf(url: string): Promise<Remote> {
  const scheme = URL.canParse(url) ? new URL(url).protocol : "";
  if (scheme === "postgres:" || scheme === "postgresql:")
    return (await import("./postgres-connection.js")).postgresRemote;
  if (scheme === "mysql:") return (await import("./mysql-connection.js")).mysqlRemote;
  throw new ToolError(
    "invalid_arguments",
    "--database takes a URL such as postgres://user@host/name or mysql://user@host/name. " +
      "In a password, write # / ? and % as %23 %2F %3F and %25.",
  );
}
