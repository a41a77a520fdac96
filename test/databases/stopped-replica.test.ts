import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openRemote } from "../../runtime/store/dialects/remote.js";
import { Visitor } from "../console/browserless.js";
import { newFolder, ROOT } from "../harness/folders.js";
import { start } from "../harness/processes.js";
import { PASSWORD, TestServer } from "../harness/server.js";
import { DEPLOYED, newDatabase, SETUPS } from "./new-database.js";
import { query, type Setup } from "./servers.js";

const PATIENTLY = { timeout: 40_000 };

const tool = (name: string, timeout: string) => `${name}: { description: Add two., timeout: ${timeout},
    handler: ./add-two.ts, needs: [create:note], input: { text: string, stop?: boolean, waitMs?: integer }, output: { id: string } }`;

const PROJECT = {
  "spec.yaml": `specVersion: 1
server: { name: notes, version: 1.0.0, http: {} }
records:
  note: { fields: { text: { type: string, summary: true } } }
tools:
  add: { description: Add., create: note, timeout: 40s }
  add_soon: { description: Add., create: note, timeout: 1s }
  list: { description: List., list: note }
  ${tool("add_two", "3s")}
  ${tool("add_two_slowly", "24d")}
permissions: { roles: { all: { read: all, create: all } } }`,
  "add-two.ts": `import { writeSync } from "node:fs";
export default async function ({ text, stop, waitMs = 0 }, { records }) {
  await records.note.create({ text });
  if (stop) {
    writeSync(2, "stopping\\n");
    process.kill(process.pid, "SIGSTOP");
  }
  // Busy, so that nothing in this process can tell the database that it is alive.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
  return records.note.create({ text });
}`,
};

describe.each(SETUPS)("%s", { timeout: 120_000 }, (setup) => {
  test("a replica that stops in a call holds up the others only until the call's limit", async () => {
    const replicas = TestServer.ofSpec(newFolder(PROJECT), undefined, ["--database", await newDatabase(setup)]);
    const [one, two] = [await replicas.serve(), await replicas.serve()];
    const token = await replicas.account("ada", "all");
    const call = async ({ url }: typeof one, name: string, args: object) => {
      const response = await fetch(url, {
        method: "POST",
        headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json", Accept: "*/*" },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
        // Less than the database waits for a write that has no limit of its own.
        signal: AbortSignal.timeout(25_000),
      });
      const { result } = (await response.json()) as { result: { structuredContent?: object; content: object[] } };
      return result.structuredContent ?? JSON.stringify(result.content);
    };
    const stopIn = async (name: string, text: string) => {
      one.output.stderr = "";
      const reply = call(one, name, { text, stop: true });
      await vi.waitUntil(() => one.output.stderr.includes("stopping"), PATIENTLY);
      return { reply };
    };

    const lost = await stopIn("add_two", "lost");
    expect(await call(two, "add", { text: "after" })).toHaveProperty("id");
    process.kill(one.pid, "SIGCONT");
    expect(await lost.reply).toMatch(/unavailable: .*Nothing was changed/);
    expect(await call(one, "add", { text: "resumed" })).toHaveProperty("id");

    // Within its limit it keeps its turn. The other's write gives up, and frees its connection for what needs no turn.
    const kept = await stopIn("add_two_slowly", "kept");
    expect(await call(two, "add_soon", { text: "late" })).toMatch(/unavailable: .*time limit/);
    const signIn = new Visitor(two.address).post("/sign-in", { login: "ada", password: PASSWORD });
    expect(await Promise.race([signIn, sleep(15_000, "stuck")])).toMatchObject({ status: 303 });
    process.kill(one.pid, "SIGCONT");
    expect(await kept.reply).toHaveProperty("id");

    expect(await call(two, "add_two_slowly", { text: "slow", waitMs: 3000 })).toHaveProperty("id");
    const { items } = (await call(two, "list", {})) as { items: { text: string }[] };
    expect(items.map(({ text }) => text).sort()).toEqual(["after", "kept", "kept", "resumed", "slow", "slow"]);
    await Promise.all([one.stop(), two.stop()]);
  });

  test.each(["sending", "receiving"])("so does one that stops while it is %s", async (moment) => {
    await outlastStopped(setup, moment, 3000);
  });
});

test("outside a call, a write may take as long as it needs, unless its process stops", async () => {
  const slowWrite = async (setup: Setup) => {
    const { url, store } = await withNotes(setup);
    await store.writer.transaction().execute(async (db) => {
      await sleep(33_000);
      await sql`insert into notes values ('slow')`.execute(db);
    });
    expect(await query(url, "select * from notes")).toEqual([{ note: "slow" }]);
  };
  await Promise.all(DEPLOYED.flatMap((setup) => [slowWrite(setup), outlastStopped(setup, "idle")]));
}, 120_000);

test("on MySQL, a write's lock and limits end with it", async () => {
  const { url, store } = await withNotes("mysql");
  const session = sql`select @@autocommit, @@wait_timeout, @@net_read_timeout, @@net_write_timeout, release_all_locks()`;
  const before = await session.execute(store.writer);
  const begin = (on: typeof store, limitMs?: number) =>
    on
      .writerFor({ limitMs, isWanted: () => true })
      .startTransaction()
      .execute();
  for (const end of ["commit", "rollback"] as const) {
    const transaction = await begin(store, 5000);
    await sql`insert into notes values ('a')`.execute(transaction);
    await transaction[end]().execute();
    expect(await session.execute(store.writer)).toEqual(before);
  }

  const holder = await begin(await storeAt(url));
  await expect(begin(store, 500)).rejects.toThrow("Another write kept the database");
  await holder.rollback().execute();
  expect(await session.execute(store.writer)).toEqual(before);
});

async function withNotes(setup: Setup) {
  const url = await newDatabase(setup);
  await query(url, "create table notes (note text)");
  return { url, store: await storeAt(url) };
}

async function storeAt(url: string) {
  const { store } = await openRemote(url);
  onTestFinished(store.close);
  return store;
}

async function outlastStopped(setup: Setup, moment: string, limitMs?: number) {
  const { url, store } = await withNotes(setup);
  const { child, output, ended } = start([
    join(ROOT, "test/databases/stopped-writer.js"),
    url,
    moment,
    `${limitMs ?? ""}`,
  ]);
  onTestFinished(() => void child.kill("SIGKILL"));
  await vi.waitUntil(() => output.stdout.includes("stopping"), PATIENTLY);

  // MySQL's own limits on a stalled statement are 30 and 60 seconds.
  const writer = store.writerFor({ limitMs: limitMs ? 25_000 : 60_000, isWanted: () => true });
  await writer.transaction().execute((db) => sql`insert into notes values ('after')`.execute(db));
  child.kill("SIGCONT");
  expect(await ended).toMatchObject({ status: 0, stdout: "stopping\nfailed\n" });
  expect(await query(url, "select * from notes")).toEqual([{ note: "after" }]);
}
