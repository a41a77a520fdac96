import { sql } from "kysely";
import { expect, onTestFinished, test, vi } from "vitest";
import { openRemote } from "../../runtime/store/dialects/remote.js";
import { hostOf } from "../harness/host.js";
import { library } from "../store/library.js";
import { newDatabase } from "./new-database.js";
import { query } from "./servers.js";

test("behind PgBouncer a write waits for the disk, a read's entry does not, and no session keeps anything", async () => {
  const database = await newDatabase("pgbouncer+tls");
  const { call, host } = await hostOf(await library(""), { database });
  const watch = (table: string) => `create constraint trigger watch after insert or update on ${table}
    initially deferred for each row execute function note();`;
  await query(
    database,
    `create table commits (name text, waits text);
    create function note() returns trigger language plpgsql as
      $$ begin insert into commits values (tg_table_name, current_setting('synchronous_commit')); return null; end $$;
    ${["tw_audit_writes", "tw_audit_reads", "tw_rates"].map(watch).join("")}`,
  );
  for (const title of ["Dune", "Emma", "Ulysses"]) {
    await host.rates.take("key", { calls: 9, perMs: 1000 }, 0);
    await host.rates.giveBack("key");
    await call("find", { query: title });
    expect(await call("add", { title })).toHaveProperty("id");
  }
  expect(await query(database, "select distinct * from commits order by name")).toEqual([
    { name: "tw_audit_reads", waits: "off" },
    { name: "tw_audit_writes", waits: "on" },
    { name: "tw_rates", waits: "off" },
  ]);

  // The sleep keeps each of the pool's five sessions busy, so that every one is asked.
  const leftOver = `select pg_sleep(0.5)::text as slept,
    array(select name from pg_settings where source = 'session' and name <> 'application_name') as settings,
    array(select locktype from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()) as locks,
    array(select name from pg_prepared_statements) as statements`;
  for (const [session] of await Promise.all(Array.from({ length: 5 }, () => query(database, leftOver))))
    expect(session).toEqual({ slept: "", settings: [], locks: [], statements: [] });
});

test("a write that waited for its turn sees a new table, though its session had looked for it in vain", async () => {
  const database = await newDatabase("postgres");
  const [{ store: first }, { store: second }] = await Promise.all([openRemote(database), openRemote(database)]);
  onTestFinished(async () => void (await Promise.all([first.close(), second.close()])));
  // Behind PgBouncer, a replica's reader and writer may be one session.
  expect(await second.dialect.hasTable(second.writer, "made")).toBe(false);

  const making = await first.writer.startTransaction().execute();
  await making.schema.createTable("made").addColumn("id", "integer").execute();
  const seen = second.writer.transaction().execute((db) => second.dialect.hasTable(db, "made"));
  const waiting = sql`select 1 from pg_locks join pg_database on oid = database where not granted and datname = current_database()`;
  await vi.waitUntil(async () => (await waiting.execute(first.reader)).rows.length > 0, { timeout: 30_000 });
  await making.commit().execute();
  expect(await seen).toBe(true);
});
