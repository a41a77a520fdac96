import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { Visitor } from "../console/browserless.js";
import type { TestClient } from "../harness/clients.js";
import { newFolder } from "../harness/folders.js";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD, TestServer } from "../harness/server.js";

const server = ResidentServer.built("novara");
let address: string;
let owner: Visitor;
let client: TestClient;

const read = async (type: string, id: string) => (await client.call("read_item", { type, id })).item;

beforeAll(async () => {
  const host = await server.serve();
  ({ address } = host);
  owner = new Visitor(address);
  await owner.open(/\/sign-in\S+/.exec(host.output.stdout)?.[0] ?? "");
  client = await server.connectStdio(
    /id="new-token"[^>]*>([^<]+)/.exec((await owner.submit("/access")).text)?.[1] ?? "",
  );
  await Promise.all([client.call("list_items"), server.approve("editor")]);
});

it("groups, stars and pins, and a memo that the owner moves keeps its marks", async () => {
  const groupId = await server.ok(["groups", "add", "工作"]);
  expect(await server.json(["groups"])).toEqual([{ id: groupId, name: "工作" }]);
  const fields = [{ label: "Password", value: "hunter2-hunter2" }];
  const { id } = await client.call("create_memo", { name: "Mail", type: "邮箱", groupId, fields });
  await server.ok(["star", "memo", id.toUpperCase()]);
  await owner.post(`/items/memo/${id}/pin`, { on: "true" });
  expect(await read("memo", id)).toMatchObject({ isStarred: true, isPinned: true });
  await server.ok(["pin", "memo", id, "--off"]);
  expect(await read("memo", id)).toMatchObject({ isStarred: true, isPinned: false });
  expect((await owner.open("/items/starred")).text).toContain("Mail");
  expect((await owner.open(`/items/memo?group=${groupId}`)).text).toContain("Mail");
  expect((await owner.open("/items?q=hunter2")).text).toContain("Nothing matches");

  // The owner sees the secret, and so may relabel it.
  const form = {
    name: "Mail",
    type: "邮箱",
    groupId: "",
    "fields.0.label": "Hint",
    "fields.0.value": "hunter2-hunter2",
  };
  await owner.submit(`/records/memo/${id}/edit`, form);
  expect(await read("memo", id)).toMatchObject({ isStarred: true, fields: [{ value: "hunter2-hunter2" }] });
  expect((await client.call("search_items", { query: "hunter2" })).items).toHaveLength(1);
});

it("ticks a todo's step, and keeps the ticks through an edit that leaves the steps alone", async () => {
  const { id } = await client.call("create_todo", {
    title: "Trip",
    mainText: "Book",
    subTexts: ["Fly", "Sleep\r\nwell"],
  });
  await owner.post(`/items/todo/${id}/tick`, { index: "2", step: "Sleep\r\nwell", checked: "on" });
  expect(
    (await owner.post(`/items/todo/${id}/tick`, { index: "1", step: "An older step", checked: "on" })).status,
  ).toBe(409);
  await owner.submit(`/records/todo/${id}/edit`, {
    title: "Journey",
    mainText: "Book",
    "subTexts.0": "Fly",
    "subTexts.1": "Sleep\r\nwell",
  });
  expect(await read("todo", id)).toMatchObject({ title: "Journey", checkedStates: [false, false, true] });
});

it("lists pinned items first, and every item once over the pages", async () => {
  const ids = [];
  for (let n = 0; n < 53; n++) ids.push((await client.call("create_path", { name: `Path ${n}`, path: "/x" })).id);
  await owner.post(`/items/path/${ids[0]}/pin`, { on: "true" });
  const first = await owner.open("/items/path");
  const second = await owner.open(/href="([^"]+cursor=[^"]+)"/.exec(first.text)?.[1] ?? "");
  const listed = [...(first.text + second.text).matchAll(/href="\/records\/path\/([\w-]{36})"/g)].map(([, id]) => id);
  expect(listed).toEqual([ids[0], ...ids.slice(1).reverse()]);
});

it("restores from the bin, and the item is found again", async () => {
  const { id } = await client.call("create_note", { title: "Draft", content: "quokka" });
  await owner.submit(`/records/note/${id}/delete`);
  expect(await server.json(["bin"])).toEqual([{ type: "note", id, title: "Draft", deletedAt: expect.any(String) }]);
  await server.ok(["bin", "restore", "note", id]);
  expect((await client.call("search_items", { query: "quokka" })).items).toHaveLength(1);
  expect(await server.run(["bin", "restore", "note", id])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^not_found/),
  });
});

describe("export and import", () => {
  const cwd = newFolder({ "letter.txt": "Dear Ada" });
  const other = ResidentServer.built("novara");
  const itemsOf = (file: string) => JSON.parse(readFileSync(join(cwd, file), "utf8")).items;

  it("carries everything over, secrets and bin too, and twice makes no duplicates", async () => {
    await client.call("create_memo", { name: "Card", type: "银行卡", keyInfo: "6222-0000" });
    await owner.submit(
      `/records/note/${(await client.call("create_note", { title: "Gone", content: "x" })).id}/delete`,
    );
    // The host writes it, and has another working folder than the command.
    await TestServer.built("novara", server.data).ok(["export", "a.json"], { cwd });
    expect(statSync(join(cwd, "a.json")).mode & 0o777).toBe(0o600);
    expect(itemsOf("a.json")).toContainEqual(
      expect.objectContaining({ fields: expect.objectContaining({ keyInfo: "6222-0000" }) }),
    );

    await other.ok(["import", join(cwd, "a.json")]);
    const resaved = `\ufeff${JSON.stringify(JSON.parse(readFileSync(join(cwd, "a.json"), "utf8")), null, 2).replaceAll("\n", "\r\n")}`;
    writeFileSync(join(cwd, "resaved.json"), resaved, "utf16le");
    expect((await other.run(["import", join(cwd, "resaved.json")])).stderr).toContain("Added 0, updated 0");
    await other.ok(["export", join(cwd, "b.json")]);
    expect(itemsOf("b.json")).toEqual(itemsOf("a.json"));
  });

  it("keeps a newer change, brings back what was deleted, and imports nothing from a file with a bad item", async () => {
    const { id } = await client.call("create_note", { title: "Old", content: "x" });
    await server.ok(["export", join(cwd, "a.json")]);
    await client.call("update_note", { id, title: "New" });
    await owner.submit(`/records/note/${id}/delete`);
    const note = itemsOf("a.json").find((item: { id: string }) => item.id === id);
    const write = (items: object[]) =>
      writeFileSync(join(cwd, "c.json"), JSON.stringify({ format: "novara-export", version: 1, items }));

    write([note, { ...note, id: crypto.randomUUID(), fields: { title: " ", content: "x" } }]);
    expect((await server.run(["import", join(cwd, "c.json")])).stderr).toMatch(/Item 2 .*title: must not be blank/);
    expect(await client.refusal("read_item", { type: "note", id })).toMatch(/^not_found/);
    write([note]);
    await server.ok(["import", join(cwd, "c.json")]);
    expect(await read("note", id)).toMatchObject({ title: "New" });
  });

  it("writes over no other file", async () => {
    expect((await server.run(["export", join(cwd, "letter.txt")])).status).toBe(1);
    expect(readFileSync(join(cwd, "letter.txt"), "utf8")).toBe("Dear Ada");
  });
});

it("ends every session and link when a password is set, and at each lock", async () => {
  const earlier = await Visitor.owner(server, address);
  const link = (await server.ok(["console"])).slice(address.length);
  expect((await owner.submit("/security", { password: PASSWORD, again: PASSWORD })).text).toContain("is encrypted");
  expect((await earlier.open("/items")).path).toMatch(/^\/sign-in/);
  expect((await earlier.open(link)).status).toBe(401);
  expect(
    (await owner.post("/security", { current: "wrong", password: "another one", again: "another one" })).status,
  ).toBe(401);

  await server.ok(["lock"]);
  expect(await client.refusal("list_items")).toMatch(/^locked/);
  expect((await earlier.submit("/sign-in", { password: "wrong" })).text).toContain("The password is wrong.");
  expect((await earlier.submit("/sign-in", { password: PASSWORD })).path).toBe("/items");
  await client.call("list_items");
  expect((await owner.open("/items")).path).toMatch(/^\/sign-in/);
});
