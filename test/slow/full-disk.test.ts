import { execFileSync, spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Visitor } from "../console/browserless.js";
import { newFolder } from "../harness/folders.js";
import { message, post } from "../harness/raw-clients.js";
import { PASSWORD, TestServer } from "../harness/server.js";

interface Disk {
  readonly data: string;
  /** Whether a store can still be opened. */
  readonly opens: boolean;
  /** For each process that starts from now on. */
  readonly env: Record<string, string>;
  setFull(isFull: boolean, host?: { pid: number }): void;
}

function limitedFiles(bytes = 0): Disk {
  const limit = `require("node:child_process").execFileSync("prlimit", ["--pid=" + process.pid, "--fsize=${bytes}:"]);`;
  const preload = join(newFolder({ "limit.cjs": limit }), "limit.cjs");
  const env = { NODE_OPTIONS: "" };
  const setFull: Disk["setFull"] = (isFull, host) => {
    env.NODE_OPTIONS = isFull ? `--require ${preload}` : "";
    if (host) execFileSync("prlimit", [`--pid=${host.pid}`, `--fsize=${isFull ? bytes : "unlimited"}:`]);
  };
  return { data: newFolder(), opens: false, env, setFull };
}

function smallFileSystem(): Disk {
  const folder = newFolder();
  if (spawnSync("mount", ["-t", "tmpfs", "-o", "size=8m", "tmpfs", folder]).status !== 0) {
    console.warn("This user cannot mount a tmpfs, so a limit of 4 KiB on file size stands in for the full disk.");
    return limitedFiles(4096);
  }
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder]));
  const filler = join(folder, "filler");
  const fill = () => expect(() => writeFileSync(filler, Buffer.alloc(8 << 20), { flag: "a" })).toThrow(/ENOSPC/);
  return { data: join(folder, "data"), opens: true, env: {}, setFull: (isFull) => (isFull ? fill() : rmSync(filler)) };
}

const healthOf = async ({ address }: { address: string }) => (await fetch(`${address}/healthz`)).status;

/** Starts on the full disk: it serves and says that it is unwell, or it says in one line why it cannot. */
async function expectPlainStart(server: TestServer, disk: Disk) {
  const started = server.serve([], disk);
  if (!disk.opens) return expect(started).rejects.toThrow(/^serve ended: unavailable: .*disk.*\n$/);
  const host = await started;
  disk.setFull(true);
  expect(await healthOf(host)).toBe(503);
  expect((await host.stop()).stderr).not.toMatch(/ {4}at /);
}

describe.each([
  ["a full file system", smallFileSystem],
  ["a limit on file size", () => limitedFiles()],
])("with %s", (_, newDisk) => {
  test("a client is revoked and stays so, and the pipe can be turned off", async () => {
    const disk = newDisk();
    const novara = TestServer.built("novara", disk.data);
    let host = await novara.serve();
    const client = await novara.connectStdio(await novara.ok(["enable"]));
    const [, id] = await Promise.all([client.call("list_items"), novara.approve("editor")]);

    disk.setFull(true, host);
    expect(await client.refusal("create_note", { title: "t", content: "c" })).toMatch(/^unavailable: .*disk/);
    expect(await healthOf(host)).toBe(503);
    await novara.ok(["clients", "revoke", id], disk);
    expect((await novara.run(["clients", "revoke", "ffffffffffff"], disk)).stderr).toMatch(/^not_found/);
    expect(await novara.json(["clients"], disk)).toMatchObject([{ status: "denied", grants: [] }]);
    expect(await client.refusal("list_items")).toMatch(/^forbidden/);
    disk.setFull(false, host);
    expect(await healthOf(host)).toBe(200);
    expect(await client.refusal("list_items")).toMatch(/^forbidden/);
    await novara.ok(["clients", "approve", id]);
    await client.call("list_items");

    await host.stop();
    disk.setFull(true);
    await expectPlainStart(novara, disk);
    disk.setFull(true);
    await novara.ok(["clients", "revoke", id], disk);
    await novara.ok(["disable"], disk);
    disk.setFull(false);
    host = await novara.serve();
    expect(await client.refusal("list_items")).toMatch(/^disabled/);
    expect(await novara.json(["clients"])).toMatchObject([{ status: "denied" }]);
    await host.stop();
  });

  test("a vault counts wrong passwords, shows its clients, and locks", async () => {
    const disk = newDisk();
    const novara = TestServer.built("novara", disk.data);
    const asOwner = (word: string, input = PASSWORD) => novara.run([word, "--password-stdin"], { ...disk, input });
    await novara.ok(["password", "set", "--password-stdin"], { input: PASSWORD });
    const host = await novara.serve();
    const client = await novara.connectStdio((await asOwner("enable")).stdout.trim());
    await asOwner("unlock");

    disk.setFull(true, host);
    expect((await asOwner("clients", "guess")).stderr).toMatch(/Tries left.*: 4/);
    expect((await asOwner("clients", "guess")).stderr).toMatch(/Tries left.*: 3/);
    expect(await asOwner("clients")).toMatchObject({ status: 0 });
    await novara.ok(["lock"], disk);
    expect(await client.refusal("list_items")).toMatch(/^locked/);
    await host.stop();
  });

  test("tokens are revoked from the command line and the console, and stay so", async () => {
    const disk = newDisk();
    const helpdesk = TestServer.built("helpdesk", disk.data);
    const another = () => helpdesk.ok(["token", "create", "--account", "ada", "--name", "n", "--days", "30"]);
    const tokens = [await helpdesk.account("ada"), await another(), await another(), await another()];
    const [first, second, third, kept] = (await helpdesk.json(["token", "list"])).map(({ id }: { id: string }) => id);
    let host = await helpdesk.serve();
    const statuses = () =>
      Promise.all(tokens.map(async (token) => (await post(host.url, token, message(1, "tools/list"))).status));
    const owner = new Visitor(host.address);
    await owner.open((await helpdesk.ok(["console"])).replace(host.address, ""));
    await owner.open("/tokens");

    disk.setFull(true, host);
    await helpdesk.ok(["token", "revoke", first], disk);
    await owner.post(`/tokens/${second}/revoke`);
    expect(await statuses()).toEqual([401, 401, 200, 200]);
    expect((await owner.open("/tokens")).text).not.toContain(second);
    await host.stop("SIGKILL");
    await helpdesk.ok(["token", "revoke", third], disk);

    disk.setFull(false);
    const backup = join(newFolder(), "b.db");
    await helpdesk.ok(["backup", backup]);
    host = await helpdesk.serve();
    expect(await statuses()).toEqual([401, 401, 401, 200]);
    await host.stop();
    const copy = TestServer.built("helpdesk");
    await copy.ok(["restore", backup]);
    expect(await copy.json(["token", "list"])).toMatchObject([{ id: kept }]);
  });
});

test("a log that cannot be written does not end the server", async () => {
  const toFullDevice = 'const fs = require("node:fs"); fs.closeSync(2); fs.openSync("/dev/full", "w");';
  const env = { NODE_OPTIONS: `--require ${join(newFolder({ "log.cjs": toFullDevice }), "log.cjs")}` };
  const host = await TestServer.built("helpdesk").serve([], { env });
  expect(await healthOf(host)).toBe(200);
  expect(await host.stop()).toMatchObject({ status: 0 });
});
