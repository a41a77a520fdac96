import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { newFolder, writeInto } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";
import { filesHolding } from "../vault/files.js";

const stdin = (input: string) => ({ input });
const FROM_STDIN = "--password-stdin";

test("an owner encrypts, locks, backs up and restores a vault that a client is using", async () => {
  const novara = TestServer.built("novara");
  const backups = newFolder();
  const [plain, encrypted] = [join(backups, "plain.db"), join(backups, "encrypted.db")];
  let host = await novara.serve();
  const client = await novara.connectStdio(await novara.ok(["enable"]));
  const created = client.call("create_note", { title: "canary-one", content: "x" });
  await novara.approve("editor");
  await created;
  await novara.ok(["backup", plain]);
  await novara.ok(["password", "set", FROM_STDIN], stdin("\ufeffold one\r\n"));
  await client.call("create_note", { title: "canary-two", content: "x" });
  expect(await novara.run(["clients"])).toMatchObject({ status: 1, stdout: "" });
  await novara.ok(["password", "set", FROM_STDIN], stdin("old one\nnew one\n"));
  await novara.ok(["backup", encrypted, FROM_STDIN], stdin("new one"));
  await client.call("create_note", { title: "canary-three", content: "x" });
  expect(filesHolding(backups, "canary-")).toEqual(["plain.db"]);
  expect(statSync(encrypted).mode & 0o777).toBe(0o600);
  expect((await novara.run(["restore", encrypted, FROM_STDIN], stdin("new one"))).stderr).toMatch(/Stop it first/);

  const restoredTitles = async (backup: string) => {
    await host.stop("SIGKILL");
    expect(await novara.run(["restore", backup, FROM_STDIN], stdin("old one"))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("password is wrong"),
    });
    await novara.ok(["restore", backup, FROM_STDIN], stdin("new one"));
    expect(filesHolding(novara.data, "canary-")).toEqual([]);
    host = await novara.serve();
    expect(await client.refusal("list_items")).toMatch(/^locked/);
    await novara.ok(["unlock", FROM_STDIN], stdin("new one"));
    return (await client.call("list_items")).items.map(({ title }: { title: string }) => title);
  };
  expect(await restoredTitles(encrypted)).toEqual(["canary-two", "canary-one"]);
  expect(await restoredTitles(plain)).toEqual(["canary-one"]);
}, 120_000);

test("no command is a way around the password or the lockout", async () => {
  const novara = TestServer.built("novara");
  const backups = newFolder();
  const [plain, encrypted] = [join(backups, "plain.db"), join(backups, "encrypted.db")];
  const messageOf = async (words: string[], password: string) =>
    (await novara.run([...words, FROM_STDIN], stdin(password))).stderr;
  await novara.ok(["backup", plain]);
  await novara.ok(["password", "set", FROM_STDIN], stdin("then"));
  await novara.ok(["backup", encrypted, FROM_STDIN], stdin("then"));
  await novara.ok(["password", "set", FROM_STDIN], stdin("then\nnow"));
  expect(await novara.ok(["console", FROM_STDIN], stdin("now"))).toBe("http://127.0.0.1:8080");
  expect(await messageOf(["enable", "--database", "postgres://127.0.0.1:1/x"], "")).toMatch(/holds an encrypted store/);

  const before = readFileSync(join(novara.data, "store.db"));
  for (const guess of "abcde") expect(await messageOf(["restore", plain], guess)).toMatch(/password is wrong/);
  expect(await messageOf(["restore", plain], "now")).toMatch(/^rate_limited/);
  expect(readFileSync(join(novara.data, "store.db")).equals(before)).toBe(true);

  expect(await messageOf(["restore", encrypted], "then")).toMatch(/^The store is restored. The password/);
  await novara.ok(["clients", FROM_STDIN], stdin("then"));
}, 120_000);

test("backup overwrites no other file, and restore takes nothing but a whole backup", async () => {
  const helpdesk = TestServer.built("helpdesk");
  const folder = newFolder({ "notes.txt": "mine", "empty.db": "" });
  await helpdesk.ok(["backup", "copy.db"], { cwd: folder });
  writeInto(folder, { "cut.db": readFileSync(join(folder, "copy.db")).subarray(0, 20_000) });
  new Sqlite(join(folder, "other.db")).exec("create table mine (text)").close();
  const other = TestServer.built("raindrop");
  await other.ok(["audit"]);
  await helpdesk.ok(["backup", "copy.db"], { cwd: folder });
  const store = join(helpdesk.data, "store.db");
  const before = readFileSync(store);
  for (const [words, message] of [
    [["backup", "notes.txt"], "not an earlier backup"],
    [["backup", "other.db"], "not an earlier backup"],
    [["backup", join(other.data, "store.db")], "not an earlier backup"],
    [["backup", store], "own files"],
    [["backup", join(helpdesk.data, "rates.db")], "own files"],
    [["restore", "empty.db"], "not a file that `backup` wrote"],
    [["restore", "cut.db"], "was not restored"],
  ] as const) {
    const expected = { status: 1, stderr: expect.stringContaining(message) };
    expect(await helpdesk.run([...words], { cwd: folder })).toMatchObject(expected);
  }
  expect(readFileSync(store).equals(before)).toBe(true);
  expect(existsSync(join(helpdesk.data, "restoring"))).toBe(false);
});
