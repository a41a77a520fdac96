import { describe, expect, test } from "vitest";
import { hostOf } from "../harness/host.js";
import { times } from "../racing/suite.js";
import { served } from "../store/library.js";
import { newDatabase } from "./new-database.js";
import { query } from "./servers.js";

const SPEC = `specVersion: 1
server: { name: desk, version: 1.0.0, http: {}, timeout: 20s, config: { url: { type: string, env: DESK_URL, secret: true } } }
sources: { desk: { kind: postgres, url: $config.url, readOnly: true } }
records:
  ticket: { source: desk, table: tickets, fields: { id: integer, agent: string, code: string } }
tools:
  ask:
    description: Ask.
    sql: select id / :divisor as id, concat(pg_backend_pid(), now()) as trip from {ticket} where code = :code and pg_sleep(:seconds) is not null
    input: { code: string, divisor: integer, seconds: number }
    output: { id: integer, trip: string }
  clock:
    description: Tell the time.
    sql: select 'now'::timestamptz as time from {ticket}
    output: { time: string }
permissions:
  roles: { agent: { read: all } }
  rules: { own: { on: [ticket], rows: { agent: $account } } }`;

describe.each(["postgres", "pgbouncer+tls"] as const)("calls that come together, on %s", (setup) => {
  async function openDesk() {
    const url = await newDatabase(setup);
    await query(
      url,
      "create table tickets as select n as id, 'agent' || n as agent, 7 as code from generate_series(0, 9) n",
    );
    const { call } = await hostOf(await served(SPEC), { env: { DESK_URL: url } });
    const ask = (agent: number, args = {}) =>
      call("ask", { code: "7", divisor: 1, seconds: 0, ...args }, `agent${agent}`);
    // On a busy machine, a query may take some tries to be seen as quick.
    const trips = async () => new Set((await times(10, ask)).map(({ items }) => items[0].trip)).size;
    await expect.poll(trips, { timeout: 30_000 }).toBe(1);
    return { url, ask, call };
  }
  const idsOf = (replies) => replies.map((reply) => reply.items?.map(({ id }) => id).join() ?? reply.split(":")[0]);

  test("share a round trip, and each gets its own rows, also after a change of the table", async () => {
    const { url, ask } = await openDesk();
    expect(idsOf(await times(10, ask))).toEqual([..."0123456789"]);
    await query(url, "alter table tickets alter code type text");
    expect(idsOf(await times(10, ask))).toEqual([..."0123456789"]);
  });

  test("get the time of their own call for 'now'", async () => {
    const { call } = await openDesk();
    const time = async () => (await call("clock", {}, "agent0")).items[0].time;
    expect(new Set([await time(), await time(), await time()]).size).toBe(3);
  });

  test("are not failed or held up by one's arguments", async () => {
    const { ask } = await openDesk();
    expect(idsOf(await times(3, (at) => ask(at, { divisor: at })))).toEqual(["invalid_arguments", "1", "1"]);
    const ended: number[] = [];
    await times(4, (at) => ask(at, { seconds: at === 0 ? 0.3 : 0 }).then(() => ended.push(at)));
    expect(ended.at(-1)).toBe(0);
  });
});
