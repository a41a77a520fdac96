import type { PGlite } from "@electric-sql/pglite";
import type { OpenLink } from "../../sources/link-pool.js";
import { BEFORE_A_READ, BEGIN } from "../../sources/postgres/link.js";

/** Starting one takes seconds, so each source's is kept for the next server that is tested in this process. */
const running = new Map<string, Promise<PGlite>>();

/** The server spells every value itself. */
const AS_SPELT = new Proxy({}, { get: () => String });

async function start(): Promise<PGlite> {
  const [{ PGlite }, { citext }, { pg_trgm }, { uuid_ossp }, { pgcrypto }] = await Promise.all([
    import("@electric-sql/pglite"),
    import("@electric-sql/pglite/contrib/citext"),
    import("@electric-sql/pglite/contrib/pg_trgm"),
    import("@electric-sql/pglite/contrib/uuid_ossp"),
    import("@electric-sql/pglite/contrib/pgcrypto"),
  ]);
  return PGlite.create({ extensions: { citext, pg_trgm, uuid_ossp, pgcrypto } });
}

/** PostgreSQL in this process. It has one connection, so each transaction waits for the one before it. */
export async function pgliteFor(
  source: string,
): Promise<{ readonly open: OpenLink; run(script: string): Promise<unknown> }> {
  running.set(source, running.get(source) ?? start());
  const database = await (running.get(source) as Promise<PGlite>);
  let last: Promise<unknown> = Promise.resolve();
  const turn = async (): Promise<() => void> => {
    const earlier = last;
    let end = (): void => {};
    last = new Promise<void>((resolve) => {
      end = resolve;
    });
    return earlier.then(() => end);
  };

  const open: OpenLink = async (use) => {
    let held: Promise<() => void> | undefined;
    const finish = async (statement: string): Promise<void> => {
      const ending = held;
      held = undefined;
      await ending?.then((end) => database.exec(statement).finally(end));
    };
    return {
      isAlive: true,
      async query(text, values) {
        if (text === "commit" || text === "rollback") return finish(text).then(() => ({ rows: [] }));
        const isAlone = !held;
        held ??= turn().then((end) =>
          database.exec([...BEGIN, ...(use === "read" ? [BEFORE_A_READ] : [])].join(";")).then(() => end),
        );
        await held;
        if (text === "begin") return { rows: [] };
        try {
          const { rows, affectedRows = 0 } = await database.query(text, [...values], { serializers: AS_SPELT });
          return { rows, numAffectedRows: BigInt(affectedRows) };
        } finally {
          if (isAlone) await finish("commit");
        }
      },
      close: () => void finish("rollback"),
    };
  };
  return { open, run: (script) => turn().then((end) => database.exec(`${script};\nreset all`).finally(end)) };
}
