import { describe, expect, onTestFinished, test } from "vitest";
import { server as raindrop } from "../../generated/raindrop/server.js";
import { dispatch } from "../../runtime/command-line/dispatch.js";
import { siteOf } from "../../runtime/definition/site.js";
import { hostOf } from "../harness/host.js";
import { TestServer } from "../harness/server.js";
import { library } from "../store/library.js";
import { KINDS, newDatabase, SETUPS } from "./new-database.js";
import { createDatabase, query, startServer } from "./servers.js";

async function call(url: string, token: string, name = "list_entries", args = {}) {
  const response = await fetch(url, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${token}`,
      "Content-Type": "application/json",
      "MCP-Protocol-Version": "2025-11-25",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
  });
  return { status: response.status, text: await response.text() };
}

describe.each(SETUPS)("%s", (setup) => {
  test("two replicas that start at once share tokens, revocations and the rate limit, and keep no token", async () => {
    const database = await newDatabase(setup);
    const replicas = TestServer.built("raindrop", undefined, ["--database", database]);
    const [one, two] = await Promise.all([replicas.serve(), replicas.serve()]);
    const token = await replicas.account("reader");

    const replies = await Promise.all(Array.from({ length: 140 }, (_, at) => call((at % 2 ? one : two).url, token)));
    const count = (wanted: number) => replies.filter(({ status }) => status === wanted).length;
    expect([count(200), count(429)]).toEqual([120, 20]);

    const [{ id }] = await replicas.json(["token", "list"]);
    await replicas.ok(["token", "revoke", id]);
    expect(await Promise.all([call(one.url, token), call(two.url, token)])).toMatchObject([
      { status: 401 },
      { status: 401 },
    ]);

    const tables = ["tokens", "rates", "sessions", "audit_reads", "audit_admissions"];
    const rows = await Promise.all(tables.map((table) => query(database, `select * from tw_${table}`)));
    const ends = await Promise.all([one.stop(), two.stop()]);
    expect(ends).toMatchObject([{ status: 0 }, { status: 0 }]);
    expect(JSON.stringify([rows, ends])).toContain(token.slice(0, 14));
    expect(JSON.stringify([rows, ends])).not.toContain(token.slice(14));
  });

  test("60 creations that race over two replicas leave 50 tokens", async () => {
    const tokens = { ...raindrop.policy.tokens, creations: { calls: 100, perMs: 60_000 } };
    const server = { ...raindrop, policy: { ...raindrop.policy, tokens } };
    const database = await newDatabase(setup);
    const [one, two] = await Promise.all([hostOf(server, { database }), hostOf(server, { database })]);
    const account = await one.host.accounts.add("reader", "password");
    const tries = await Promise.allSettled(
      Array.from({ length: 60 }, (_, at) => (at % 2 ? one : two).host.tokens.create(account, { name: "t", days: 30 })),
    );
    expect(tries.flatMap((tried) => (tried.status === "rejected" ? tried.reason.code : []))).toEqual(
      Array(10).fill("conflict"),
    );
    expect(await two.host.tokens.list()).toHaveLength(50);
  });
});

describe.each(KINDS)("%s", (kind) => {
  test("while the database is away calls are refused, and they work when it is back", async () => {
    const server = await startServer(kind);
    onTestFinished(server.remove);
    const helpdesk = TestServer.built("helpdesk", undefined, ["--database", await createDatabase(server.url)]);
    const { url, address } = await helpdesk.serve();
    const token = await helpdesk.account("agent", "agent");
    const create = () => call(url, token, "create_ticket", { subject: "s", body: "b" });
    const created = { status: 200, text: expect.stringContaining("structuredContent") };
    expect(await create()).toMatchObject(created);

    await server.stop();
    const refusal = expect.stringContaining("unavailable: The database cannot be reached");
    expect(await create()).toMatchObject({ status: 503, text: refusal });
    expect((await fetch(`${address}/healthz`)).status).toBe(503);
    expect(await helpdesk.run(["audit"])).toMatchObject({ status: 1, stderr: refusal });

    await server.start();
    expect(await create()).toMatchObject(created);
    expect((await fetch(`${address}/healthz`)).status).toBe(200);
  }, 120_000);

  test("a command from a newer build leaves a running replica its tables", async () => {
    const database = await newDatabase(kind);
    const { call } = await hostOf(await library(""), { database });
    const newer = await library("", { record: "volume", more: "renamedFrom: book," });
    const invocation = { args: [], options: {}, flags: {}, cwd: "/" };
    await dispatch(newer, siteOf(newer.catalogue, { database }), { usage: "token list", invocation });
    expect(await call("add", { title: "Dune" })).toHaveProperty("id");
  });

  test("a wrong URL is named without its password", async () => {
    const url = new URL(await newDatabase(kind));
    Object.assign(url, { username: "nobody", password: "hunter2" });
    for (const [database, words] of [
      [url.href, "user name or password"],
      [url.href.replace(kind, "oracle"), "takes a URL such as"],
    ] as const) {
      const message = await hostOf(raindrop, { database }).catch((error) => error.message);
      expect(message).toContain(words);
      expect(message).not.toContain("hunter2");
    }
  });
});
