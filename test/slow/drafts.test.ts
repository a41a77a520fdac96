import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { expect, test, vi } from "vitest";
import { newFolder, writeInto } from "../harness/folders.js";
import { start } from "../harness/processes.js";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD } from "../harness/server.js";
import { draftsIn, filesHolding, pad } from "../vault/files.js";

const FROM_STDIN = "--password-stdin";
const until = (condition: () => unknown) => vi.waitUntil(condition, { timeout: 30_000, interval: 2 });

function begin(server: ResidentServer, ...words: string[]) {
  const command = start(server.words(...words, FROM_STDIN));
  command.child.stdin.end(PASSWORD);
  return command;
}

async function padded(megabytes: number) {
  const novara = ResidentServer.built("novara");
  await novara.ok(["groups", "add", "canary"]);
  pad(novara.data, megabytes);
  return novara;
}

/** Every file that is seen to hold a secret while the command runs. */
async function seenPlain(data: string, { child, ended }: ReturnType<typeof start>) {
  const seen = new Set<string>();
  for (; (child.exitCode ?? child.signalCode) === null; await sleep(3))
    for (const name of filesHolding(data, "canary")) seen.add(name);
  expect(await ended).toMatchObject({ status: 0 });
  return [...seen];
}

function exportOf(count: number) {
  const time = new Date().toISOString();
  const note = { type: "note", createdAt: time, updatedAt: time, fields: { title: "canary", content: "x" } };
  const items = Array.from({ length: count }, () => ({ ...note, id: randomUUID() }));
  return join(newFolder({ "a.json": JSON.stringify({ format: "novara-export", version: 1, items }) }), "a.json");
}

test("no command writes a secret in the clear beside a vault, and a killed one's drafts go", async () => {
  const novara = await padded(8);
  const { data } = novara;
  const plain = join(newFolder(), "plain.db");
  await novara.ok(["backup", plain]);
  expect(await seenPlain(data, begin(novara, "password", "set"))).toEqual(["store.db"]);
  for (const words of [["restore", plain], ["backup", join(data, "b.db")], ["import", exportOf(50)], ["migrate"]]) {
    expect(await seenPlain(data, begin(novara, ...words)), words[0]).toEqual([]);
  }
  expect((await begin(novara, "export", join(data, "a.json")).ended).stderr).toMatch(/^conflict: .*data folder/);

  for (const signal of ["SIGINT", "SIGKILL"] as const) {
    const { child, ended } = begin(novara, "restore", plain);
    await until(() => existsSync(join(data, "restoring")) && readdirSync(join(data, "restoring")).length > 0);
    child.kill(signal);
    await ended;
    expect(filesHolding(data, "canary")).toEqual([]);
    await novara.ok(["lock"]);
    expect(draftsIn(data)).toEqual([]);
  }
  expect(await novara.json(["groups", FROM_STDIN], { input: PASSWORD })).toMatchObject([{ name: "canary" }]);
}, 240_000);

test.each(["novara", "helpdesk"])("%s removes the drafts that its first release left", async (name) => {
  const server = ResidentServer.built(name);
  const drafts = ["restoring/store.db", "draft.db", "draft.db.toolwright-draft-journal", "store.db.toolwright-draft"];
  const left = [...drafts, `a.json.${randomUUID()}.partial`];
  writeInto(server.data, Object.fromEntries([...left, "my.partial"].map((file) => [file, "canary"])));
  await (await server.serve()).stop();
  expect(filesHolding(server.data, "canary")).toEqual(["my.partial"]);

  const folder = newFolder({ "b.db.toolwright-draft": "canary", "c.db.toolwright-draft": "another's" });
  await server.ok(["backup", join(folder, "b.db")]);
  expect(readdirSync(folder)).toEqual(["b.db", "c.db.toolwright-draft"]);
});

test("calls go on during a backup, which is of one moment and leaves no draft however it ends", async () => {
  const novara = await padded(150);
  const host = await novara.serve();
  const { client } = await novara.admitPipe("list_items", "editor");
  const folder = newFolder();
  const file = join(folder, "b.db");
  const backingUp = async () => {
    const command = begin(novara, "backup", file);
    await until(() => draftsIn(folder).length > 0);
    return command;
  };

  for (const signal of ["SIGINT", "SIGKILL"] as const) {
    const { child, ended } = await backingUp();
    child.kill(signal);
    expect((await ended).status).not.toBe(0);
    await until(() => draftsIn(folder).length + draftsIn(novara.data).length === 0);
    expect(readdirSync(folder)).toEqual([]);
  }

  const { ended } = await backingUp();
  let rounds = 0;
  for (; !existsSync(file); rounds++) {
    await client.call("create_note", { title: "meanwhile", content: "x" });
    await client.call("list_items");
  }
  expect(await ended).toMatchObject({ status: 0 });
  expect(rounds).toBeGreaterThan(3);
  const copy = ResidentServer.built("novara", newFolder({ "store.db": readFileSync(file) }));
  const writes = (await copy.json(["audit"])).filter(({ tool }: { tool: string }) => tool === "create_note");
  expect((await copy.run(["export", join(newFolder(), "a.json")])).stderr).toContain(`Exported ${writes.length + 1} `);

  await backingUp();
  await host.stop("SIGKILL");
  await novara.ok(["groups"]);
  expect(readdirSync(folder)).toEqual(["b.db"]);
}, 240_000);

test("reads go on while the password is set", async () => {
  const novara = await padded(100);
  await novara.serve();
  const { client } = await novara.admitPipe("list_items", "editor");
  const { ended } = begin(novara, "password", "set");
  await until(() => draftsIn(novara.data).length > 0);
  let reads = 0;
  for (; draftsIn(novara.data).length > 0; reads++) await client.call("search_items", { query: "x" });
  expect(await ended).toMatchObject({ status: 0 });
  expect(reads).toBeGreaterThan(3);
  const entries = await novara.json(["audit", FROM_STDIN], { input: PASSWORD });
  expect(entries.filter(({ tool }: { tool: string }) => tool === "search_items")).toHaveLength(reads);
});

test("Ctrl-C stops an import, which then changes nothing, and writes go on during an export", async () => {
  const novara = ResidentServer.built("novara");
  await novara.ok(["groups"]);
  const file = exportOf(3000);
  const interrupt = async (signal: NodeJS.Signals) => {
    const store = new Sqlite(join(novara.data, "store.db"), { timeout: 0 });
    const { child, ended } = begin(novara, "import", file);
    const isWriting = () => {
      try {
        return !store.exec("begin immediate; rollback");
      } catch {
        return true;
      }
    };
    await until(async () => isWriting() && (await sleep(50).then(isWriting)));
    child.kill(signal);
    const { stderr } = await ended;
    await until(() => !isWriting());
    store.close();
    expect((await novara.run(["export", join(newFolder(), "a.json")])).stderr).toMatch(/^Exported 0 /);
    return stderr;
  };
  expect(await interrupt("SIGINT")).toMatch(/^unavailable: Interrupted/);
  const host = await novara.serve();
  expect(await interrupt("SIGINT")).toMatch(/^unavailable: Interrupted/);
  await interrupt("SIGKILL");

  await novara.ok(["import", file]);
  const { client } = await novara.admitPipe("list_items", "editor");
  const folder = newFolder();
  const { ended } = begin(novara, "export", join(folder, "a.json"));
  await until(() => filesHolding(folder, "canary").length > 0);
  await client.call("create_path", { name: "meanwhile", path: "/" });
  expect(existsSync(join(folder, "a.json"))).toBe(false);
  expect((await ended).stderr).toMatch(/^Exported 3000 /);

  begin(novara, "export", join(folder, "b.json"));
  await until(() => draftsIn(folder).length > 0);
  await host.stop("SIGKILL");
  await novara.ok(["groups"]);
  expect(readdirSync(folder)).toEqual(["a.json"]);
}, 240_000);
