import { Kysely, type Dialect as KyselyDialect } from "kysely";
import { digestOf } from "../../base/secret-token.js";
import { ToolError } from "../../base/tool-error.js";
import { CompiledQueries } from "../compiled-queries.js";
import type { RateWindows } from "../rate-windows.js";
import { SharedReads } from "../shared-reads.js";
import type { Dialect, Store } from "../store.js";
import type { Database } from "../tables.js";
import { type Conversation, type Pool, remoteDriver, type Turn } from "./remote-driver.js";

export type Role = "reader" | "writer" | "activity";

/** A kind of database server. */
export interface Remote extends Conversation {
  readonly dialect: Dialect;
  readonly kysely: Omit<KyselyDialect, "createDriver">;
  /** Refuses a URL whose TLS options are unclear, before anything connects. */
  poolsAt(url: string): (size: number, role: Role) => Pool;
  /** Adds one to a key's window in one statement, first beginning it anew if it has ended, and returns the count. */
  countUse(db: Database, key: string, now: number, ends: number): Promise<number>;
}

/** The writer waits for other replicas' migrations, and runs its own. */
const CONNECTIONS: Record<Role, { size: number; timeoutMs: number }> = {
  reader: { size: 8, timeoutMs: 10_000 },
  activity: { size: 4, timeoutMs: 10_000 },
  writer: { size: 1, timeoutMs: 300_000 },
};
const SWEEP_EVERY = 1024;

export async function openRemote(url: string): Promise<{ store: Store; rates: RateWindows }> {
  const remote = await remoteOf(url);
  const newPool = remote.poolsAt(url);
  const connect = (role: Role, pool = newPool(CONNECTIONS[role].size, role), turn?: Turn): Database => {
    const createDriver = () => remoteDriver(pool, remote, CONNECTIONS[role].timeoutMs, turn);
    return new Kysely({ dialect: { ...remote.kysely, createDriver } });
  };
  const writers = newPool(CONNECTIONS.writer.size, "writer");
  const [reader, writer, activity] = [connect("reader"), connect("writer", writers), connect("activity")];
  // Kysely ends only a pool that it has used itself, and calls use the writer's through `writerFor`.
  const close = async () => void (await Promise.allSettled([reader.destroy(), activity.destroy(), writers.end()]));
  return {
    store: {
      reader,
      writer,
      writerFor: (turn) => connect("writer", writers, turn),
      activity,
      dialect: remote.dialect,
      queries: new CompiledQueries(),
      shared: new SharedReads(),
      close,
    },
    rates: sharedWindows(remote, activity),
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

/** Every replica counts in the same rows. */
function sharedWindows(remote: Remote, db: Database): RateWindows {
  let taken = 0;
  return {
    async take(name, rate, now) {
      // Only windows that ended a while ago, so that the sweep meets no row that is being counted in.
      if (++taken % SWEEP_EVERY === 0)
        await db
          .deleteFrom("tw_rates")
          .where("ends", "<", now - 3_600_000)
          .execute();
      const key = digestOf(name);
      if ((await remote.countUse(db, key, now, now + rate.perMs)) <= rate.calls) return undefined;
      const window = await db.selectFrom("tw_rates").select("ends").where("digest", "=", key).executeTakeFirst();
      return (window?.ends ?? now) - now;
    },
    async giveBack(name) {
      const window = db.updateTable("tw_rates").where("digest", "=", digestOf(name)).where("used", ">", 0);
      await window.set((row) => ({ used: row("used", "-", 1) })).execute();
    },
  };
}
