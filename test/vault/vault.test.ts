import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { server } from "../../generated/novara/server.js";
import { CLIENT, hostOf } from "../harness/host.js";
import { filesHolding } from "./files.js";

const password = "première clé";
const MINUTE = 60_000;

/** An unlocked vault with a password, an approved client, and a note from before the password. */
async function vault() {
  const running = await hostOf(server);
  const { text: token } = await running.command("enable");
  const call = (tool: string, args?: object) => running.callAsClient(token, tool, args);
  await call("list_items");
  await running.command("clients approve", [CLIENT.id], { options: { role: "editor" } });
  const { id } = await call("create_note", { title: "written-before", content: "written-before" });
  await call("read_item", { type: "note", id });
  await running.command("password set", [], { next: password });
  return { ...running, call, token };
}

test("no file holds text from before or after the password, or from a call to a locked vault", async () => {
  const { call, command, data } = await vault();
  const { id } = await call("create_note", { title: "written-after", content: "written-after" });
  await call("read_item", { type: "note", id });
  expect(filesHolding(data, "written-")).toEqual([]);
  await command("lock");
  expect(await call("create_note", { title: "written-locked", content: "x" })).toMatch(/^locked: .* unlock/);
  await call("written-as-a-tool");
  expect(filesHolding(data, "written-")).toEqual([]);
  expect(filesHolding(data, "create_note")).toEqual(["waiting.db"]);
});

test("the audit log is whole across the password, and takes in what happened while locked", async () => {
  const { call, callAsClient, command } = await vault();
  await command("lock");
  await call("search_items", { query: "x" });
  await callAsClient("wrong", "list_items");
  const { rows } = await command("audit", [], { password });
  expect(rows).toMatchObject([
    { tool: "list_items", reason: expect.stringMatching(/^approval_pending/) },
    { tool: "create_note", target: "written-before", outcome: "ok" },
    { tool: "read_item", outcome: "ok" },
    { tool: "search_items", target: "", outcome: "refused", reason: expect.stringMatching(/^locked/) },
    { tool: "list_items", reason: expect.stringMatching(/^unauthorized/) },
  ]);
  expect(await call("list_items"), "a command leaves it locked").toMatch(/^locked/);
});

test("commands that grant or show need the password, and those that take access away do not", async () => {
  const { call, command } = await vault();
  for (const words of ["enable", "clients", "clients approve", "audit", "switch", "backup", "password set", "unlock"]) {
    await expect(command(words), words).rejects.toThrow("needs the vault's password");
  }
  await command("lock");
  await command("clients revoke", [CLIENT.id]);
  await command("clients revoke", ["ffffffffffff"]);
  await command("unlock", [], { password: password.normalize("NFD") });
  expect(await call("list_items")).toMatch(/^forbidden/);
  await command("disable");
  expect(await call("list_items")).toMatch(/^disabled/);
});

test("five wrong passwords stop tries for 30 minutes, also when they race, and across a restart", async () => {
  const first = await vault();
  const tries = await Promise.allSettled([1, 2, 3, 4, 5, 6, 7].map((n) => first.host.vault.unlock(`guess ${n}`)));
  expect(tries.map((tried) => tried.status === "rejected" && tried.reason.code)).toEqual([
    ...Array(5).fill("unauthorized"),
    ...Array(2).fill("rate_limited"),
  ]);
  await first.stop();
  const { host, clock } = await hostOf(server, first);
  clock.aheadMs = 29 * MINUTE;
  await expect(host.vault.unlock(password)).rejects.toThrow("Too many wrong passwords");
  clock.aheadMs = 30 * MINUTE;
  await host.vault.unlock(password);
  expect(host.vault.isLocked()).toBe(false);
});

test("it locks after its idle time, which admitted calls put off and refused ones do not", async () => {
  const { call, callAsClient, command, clock, host } = await vault();
  expect(await command("autolock", ["10m"], { password })).toEqual({ text: "10m" });
  clock.aheadMs += 9 * MINUTE;
  expect(await call("list_items")).toHaveProperty("items");
  clock.aheadMs += 9 * MINUTE;
  await callAsClient("wrong", "list_items");
  expect(host.vault.isLocked()).toBe(false);
  clock.aheadMs += MINUTE;
  expect(await call("list_items")).toMatch(/^locked/);
  await expect.poll(() => host.vault.isOpen(), { timeout: 10_000 }).toBe(false);
});

test("a change of password under running calls loses none, and voids the old one", async () => {
  const { call, command, host } = await vault();
  let [written, isChanged] = [1, false];
  const change = command("password set", [], { password, next: "second" }).finally(() => {
    isChanged = true;
  });
  for (; !isChanged; written++) {
    expect(await call("create_note", { title: "t", content: "c" })).toHaveProperty("id");
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  await change;
  await command("lock");
  await expect(host.vault.unlock(password)).rejects.toThrow("password is wrong");
  await host.vault.unlock("second");
  expect((await call("list_items", { limit: 500 })).items).toHaveLength(written);
});

test("a wrong password, damage and a newer store each have their message, and leave the file alone", async () => {
  const { data, stop } = await vault();
  await stop();
  const file = join(data, "store.db");
  const whole = readFileSync(file);
  const attempt = async (bytes: Buffer, tried: string, definition = server) => {
    writeFileSync(file, bytes);
    const message = await hostOf(definition, { data })
      .then(({ host, stop }) => host.vault.unlock(tried).finally(stop))
      .catch((error) => error.message);
    expect(readFileSync(file).equals(bytes)).toBe(true);
    return message;
  };
  const damagedAt = (at: number) => Buffer.from(whole).fill(7, at, at + 8);

  expect(await attempt(whole, "guess")).toMatch(/^The password is wrong/);
  for (const bytes of [damagedAt(0), damagedAt(16), damagedAt(500), damagedAt(50_000), whole.subarray(0, 50_000)]) {
    expect(await attempt(bytes, password)).toMatch(/^The store is damaged/);
  }
  const older = { ...server, records: server.records.slice(1), catalogue: { ...server.catalogue, version: "0.9.0" } };
  expect(await attempt(whole, password, older)).toMatch(/written by a newer program/);
});
