import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { beforeAll, expect, it } from "vitest";
import { newPage } from "../harness/browser.js";
import { newFolder } from "../harness/folders.js";
import { ResidentServer } from "../harness/resident-server.js";

// The owner edits Novara's items in a browser, and a client says what was stored.

const server = ResidentServer.built("novara");
let client: Awaited<ReturnType<typeof server.admitPipe>>["client"];
let address: string;
let page: Page;
let other: Page;

const button = (name: string, on = page) => on.getByRole("button", { name, exact: true });
const field = (name: string, on = page) => on.locator(`[name="${name}"]`);
const create = async (type: string, fields: object): Promise<string> =>
  (await client.call(`create_${type}`, { ...fields })).id;
const read = async (type: string, id: string) => (await client.call("read_item", { type, id })).item;
const found = async (query: string) => (await client.call("search_items", { query })).items;
const edit = (type: string, id: string, on = page) => on.goto(`${address}/records/${type}/${id}/edit`);
const entries = (values: Record<string, string>) => Object.entries(values).map(([label, value]) => ({ label, value }));

async function save(on = page, outcome = "Saved.") {
  await button("Save", on).press("Enter");
  await on.getByText(outcome).first().waitFor();
}

async function revealed(on = page) {
  await button("Reveal", on).first().press("Enter");
  return on.locator("output:not(:empty)").first().textContent();
}

beforeAll(async () => {
  ({ address } = await server.serve());
  ({ client } = await server.admitPipe("list_items", "editor"));
  page = await newPage({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(await server.ok(["console"]));
  other = await newPage({ storageState: await page.context().storageState() });
  for (const tab of [page, other]) tab.on("dialog", (dialog) => dialog.accept());
});

it("saves only what each of two tabs changed", async () => {
  const id = await create("memo", { name: "Mail", type: "邮箱", fields: entries({ User: "ann", Password: "old" }) });
  await Promise.all([edit("memo", id), edit("memo", id, other)]);
  await field("fields.1.value", other).fill("new");
  await save(other);
  await field("name").fill("Post");
  await field("fields.0.value").fill("anna");
  await save();
  expect(await revealed()).toBe("new");
  expect(await read("memo", id)).toMatchObject({ name: "Post", fields: entries({ User: "anna", Password: "****" }) });
});

it("offers both values of a field that two tabs changed, and shows a secret only when asked", async () => {
  const id = await create("memo", { name: "Shop", type: "网站", fields: entries({ Password: "old" }) });
  await Promise.all([edit("memo", id), edit("memo", id, other)]);
  for (const [tab, word] of [
    [other, "there"],
    [page, "here"],
  ] as const) {
    await field("name", tab).fill(`Shop ${word}`);
    await field("fields.0.value", tab).fill(`secret-${word}`);
  }
  await save(other);
  await save(page, "Choose what to keep");
  const clash = (name: string) => page.getByRole("group", { name, exact: true });
  const password = clash("Fields › Password › Value");
  expect(await clash("Name").innerText()).toMatch(/Shop here.*Shop there/s);
  expect(await password.innerText()).not.toContain("secret-");
  await password.getByText("Reveal").last().click();
  expect(await password.innerText()).toContain("secret-there");
  await clash("Name").getByLabel("Yours").check();
  await password.getByLabel("Saved meanwhile").check();
  await save();
  expect([(await read("memo", id)).name, await revealed()]).toEqual(["Shop here", "secret-there"]);
});

it("saves a value on Enter, and takes several lines only on request", async () => {
  const id = await create("memo", {
    name: "Lines",
    type: "自定义",
    fields: entries({ A: "", B: "", C: "", D: "x\ny" }),
  });
  await edit("memo", id);
  await field("fields.1.value").press("Shift+Enter");
  await page.keyboard.type("b");
  await page.evaluate("navigator.clipboard.writeText('c\\nd')");
  await field("fields.2.value").press("ControlOrMeta+v");
  await field("fields.0.value").fill("hunter2");
  await page.keyboard.press("Enter");
  await page.getByText("Saved.").waitFor();
  expect((await read("memo", id)).fields).toEqual(entries({ A: "hunter2", B: "\nb", C: "c\nd", D: "x\ny" }));
});

it("says that a field takes HTML, and shows what would be removed before it saves", async () => {
  await page.goto(`${address}/records/diary/new`);
  const hint = page.getByText("This takes HTML.");
  expect(await hint.isVisible()).toBe(false);
  await field("format").selectOption("html");
  await hint.waitFor();
  await field("title").fill("Lossy");
  await field("content").fill("Mail <help@example.org> <table><tr><td>12</td><td>34</td></tr></table>");
  await save(page, "part of the HTML would be removed");
  expect(await page.locator(".loss").innerText()).toMatch(/<help@example.org> <table>.*Mail 1234/s);
  expect(await found("Lossy")).toEqual([]);
  await page.getByLabel("Go on without").check();
  await save();
  expect(await found("Lossy")).toHaveLength(1);
});

it("keeps ticks and marks that the same change by a tool clears", async () => {
  const todo = await create("todo", { title: "Trip", mainText: "Go", subTexts: ["Drop", "Flihgts", "Hotel"] });
  await page.goto(`${address}/records/todo/${todo}`);
  await page.getByLabel("Flihgts").check();
  await expect.poll(async () => (await read("todo", todo)).checkedStates[2], { timeout: 10_000 }).toBe(true);
  await edit("todo", todo);
  await field("subTexts.1").fill("Flights");
  await button("Remove").first().press("Enter");
  await button("Add").press("Enter");
  await page.keyboard.type("Visa");
  await save();
  const steps = ["Flights", "Hotel", "Visa"];
  expect(await read("todo", todo)).toMatchObject({ subTexts: steps, checkedStates: [false, true, false, false] });
  await client.call("update_todo", { id: todo, subTexts: steps });
  expect((await read("todo", todo)).checkedStates).not.toContain(true);

  const memo = await create("memo", { name: "Starred", type: "WiFi" });
  await server.ok(["star", "memo", memo]);
  const groupId = await server.ok(["groups", "add", "Home"]);
  await edit("memo", memo);
  await field("groupId").selectOption({ label: "Home" });
  await save();
  expect(await read("memo", memo)).toMatchObject({ groupId, isStarred: true });
  await page.locator(".back").press("Enter");
  await page.getByRole("heading", { name: "Memos · Home" }).waitFor();
  await client.call("update_memo", { id: memo, groupId: "" });
  expect((await read("memo", memo)).isStarred).toBe(false);
});

it("marks the field that is wrong, in the visitor's language", async () => {
  const id = await create("memo", { name: "Wrong", type: "WiFi", fields: entries({ A: "1", B: "2" }) });
  const chinese = await newPage({ storageState: await page.context().storageState(), locale: "zh-CN" });
  await edit("memo", id, chinese);
  await button("移除", chinese).first().click();
  await field("fields.1.label", chinese).fill(" ");
  await chinese.keyboard.press("Enter");
  await chinese.getByText("请填写此项。").waitFor();
  expect(await chinese.locator("[aria-invalid]").getAttribute("name")).toBe("fields.1.label");
  expect(await chinese.locator("main").innerText()).not.toMatch(/must|fields\[/);
  await chinese.close();

  await page.goto(`${address}/records/memo/gone`);
  expect(await page.locator("main").innerText()).toContain("It may have been deleted.");
});

it("shows while typing what clients will not see, and lets the owner hide any value for good", async () => {
  const id = await create("memo", { name: "Shed", type: "自定义", fields: entries({ Door: "tulip" }) });
  await edit("memo", id);
  const said = page.locator(".list").getByText("Hidden from AI clients");
  await field("fields.0.label").fill("Door PIN");
  await said.waitFor();
  await field("fields.0.label").fill("Door");
  await said.waitFor({ state: "hidden" });
  await field("keyInfo").fill("marigold");
  for (const box of await page.getByLabel("Hide from AI clients").all()) await box.press("Space");
  await save();
  expect(await page.content()).not.toMatch(/tulip|marigold/);
  expect(await revealed()).toBe("tulip");

  const masked = { keyInfo: "****", fields: entries({ Door: "****" }) };
  await client.call("update_memo", { id, ...masked, type: "WiFi", fields: entries({ Guess: "tulips", Door: "****" }) });
  await client.call("update_memo", { id, ...masked });
  expect(await client.refusal("update_memo", { id, fields: entries({ Other: "****" }) })).toMatch(/^invalid_arguments/);
  await server.ok(["star", "memo", id]);
  const file = join(newFolder(), "export.json");
  await server.ok(["export", file]);
  const exported = JSON.parse(readFileSync(file, "utf8")).items.find((item: { id: string }) => item.id === id);
  expect(exported).toMatchObject({ hidden: ["keyInfo", "fields[0].value"], fields: { keyInfo: "marigold" } });

  // Deleted for good, so that the import brings it back by itself.
  await page.goto(`${address}/records/memo/${id}`);
  await button("Delete").press("Enter");
  await page.getByText("Moved to the recycle bin.").waitFor();
  await page.goto(`${address}/bin`);
  await page.getByRole("link", { name: "Shed" }).press("Enter");
  await page.getByText("This is in the recycle bin.").waitFor();
  expect(await revealed()).toBe("tulip");
  await button("Delete for good").press("Enter");
  await page.getByText("The recycle bin is empty").waitFor();
  expect((await server.run(["import", file])).stderr).toContain("Added 1,");

  const { keyInfo, fields } = await read("memo", id);
  expect([{ keyInfo, fields }, await found("tulip"), await found("marigold")]).toEqual([masked, [], []]);
  await edit("memo", id);
  await page.getByLabel("Hide from AI clients").last().press("Space");
  await save();
  expect(await read("memo", id)).toMatchObject({ keyInfo: "****", fields: entries({ Door: "tulip" }) });
});

it("turns a bank card into another type, and offers nothing that does nothing", async () => {
  const fields = [{ label: "Bank", value: "North", canCopy: false }];
  const id = await create("memo", { name: "Visa", type: "银行卡", keyInfo: "4111", iconKey: "card", fields });
  await edit("memo", id);
  expect(await page.locator("main").innerText()).not.toMatch(/Can copy|Icon key/);
  await field("type").selectOption("账户");
  await field("fields.0.value").fill("South");
  await save();
  const kept = { iconKey: "card", fields: [{ value: "South", canCopy: false }] };
  expect(await read("memo", id)).toMatchObject({ type: "账户", keyInfo: "4111", ...kept });
});

it("shows Markdown as formatted text, under a title in which nothing shows", async () => {
  const id = await create("diary", { title: "\u200b", content: "A **fine** day" });
  await page.goto(`${address}/items/diary`);
  await page.locator(".items li", { hasText: "A fine day" }).click();
  await page.getByRole("heading", { name: "Untitled" }).waitFor();
  expect([page.url().endsWith(id), await page.locator(".prose strong").innerText()]).toEqual([true, "fine"]);
});

it("has audited each of the owner's changes, and no secret", async () => {
  await page.goto(`${address}/items/diary`);
  await button("Pin").first().press("Enter");
  await page.locator("[aria-pressed=true]").waitFor();
  const log: { caller: string; tool: string; target: string }[] = await server.json(["audit"]);
  const own = log.filter(({ caller }) => caller === "owner (console)").map(({ tool, target }) => `${tool} ${target}`);
  expect(own).toEqual(expect.arrayContaining(["console.create Lossy", "console.delete Shed", "console.purge Shed"]));
  expect(own.filter((entry) => entry === "console.update Trip")).toHaveLength(2);
  expect(own.at(-1)).toMatch(/^console\.update/);
  expect(JSON.stringify(log)).not.toMatch(/tulip|marigold|secret-|hunter2/);
});
