import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, it } from "vitest";
import { newPage } from "../harness/browser.js";
import { ResidentServer } from "../harness/resident-server.js";
import { PASSWORD } from "../harness/server.js";

// The tests follow one owner from the first start, and so depend on their order.

const server = ResidentServer.built("novara");
const client = new Client({ name: "<i>Assistant</i>", version: "1.0.0" });
let address: string;
let page: Page;

const button = (name: string) => page.getByRole("button", { name, exact: true });
const call = async (name: string, args: Record<string, unknown> = {}) =>
  ((await client.callTool({ name, arguments: args })).content[0] as { text: string }).text;
const created = async (name: string, args: Record<string, unknown>) => JSON.parse(await call(name, args)).id as string;

/** Does what posts a form without leaving the page, and waits until the page has the answer. */
async function inline(action: () => Promise<void>) {
  const main = await page.locator("main").elementHandle();
  await action();
  await main?.waitForElementState("hidden");
}

beforeAll(async () => {
  const host = await server.serve();
  ({ address } = host);
  page = await newPage({ permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(/http\S+code=\S+/.exec(host.output.stdout)?.[0] ?? "");
});
afterAll(() => client.close());

it("enables, approves a waiting call, changes the next call's answer, and audits it all", async () => {
  await button("Enable").click();
  const pasted = JSON.parse((await page.locator(".configurations pre").first().textContent()) ?? "");
  await client.connect(new StdioClientTransport(pasted.mcpServers["novara-mcp"]));
  // Reloading neither shows the token again nor replaces it.
  await page.reload();
  expect(await page.locator("#new-token").count()).toBe(0);

  let answer: string | undefined;
  const waiting = call("list_items").then((text) => {
    answer = text;
  });
  await page.getByRole("region", { name: "Approval request" }).getByText("<i>Assistant</i>").waitFor();
  expect(answer).toBeUndefined();
  await button("Approve").click();
  await waiting;
  expect(JSON.parse(answer ?? "")).toEqual({ items: [], nextCursor: null });

  const note = { title: "From the client", content: "Hello" };
  expect(await call("create_note", note)).toMatch(/^forbidden/);
  await page.locator(".matrix").waitFor();
  expect(await page.locator(".matrix :checked").count()).toBe(4);
  await page.getByLabel("Create: Note").focus();
  await inline(() => page.keyboard.press("Space"));
  expect(await page.locator(":focus").getAttribute("value")).toBe("create:note");
  expect(await call("create_note", note)).toContain('"id"');

  await page.getByRole("link", { name: "Audit log" }).click();
  await page.locator(".log").waitFor();
  expect(await page.locator(".log tbody tr").allInnerTexts()).toEqual([
    expect.stringMatching(/<i>Assistant.*create_note.*From the client.*Allowed/s),
    expect.stringMatching(/owner.*console\.client\.grant.*Create: Note/s),
    expect.stringMatching(/create_note.*needs the permission “Create: Note”.*Refused/s),
    expect.stringMatching(/list_items.*Allowed/s),
    expect.stringMatching(/owner.*console\.client\.approve/s),
    expect.stringMatching(/owner.*console\.access\.enable/s),
  ]);
  await page.getByLabel("Outcome").selectOption("refused");
  await button("Filter").click();
  await expect.poll(() => page.locator(".log tbody tr").count(), { timeout: 10_000 }).toBe(1);
});

it("runs no script from stored text, and loads nothing from elsewhere", async () => {
  const [{ id: clientId }] = await server.json(["clients"]);
  await server.ok(["clients", "approve", clientId, "--role", "editor"]);
  const markup = `</textarea>"><script>ran=1</script><img src=x onerror="ran=1"><svg onload="ran=1"></svg>`;
  const content = `${markup}<p class="approval" style="color:rgb(1, 2, 3)">Styled</p><a href="javascript:ran=1">link</a><img src="http://127.0.0.1:9/a.png" alt="outside">`;
  const diary = await created("create_diary", { title: markup, content, format: "html" });
  const markdown = await created("create_diary", { title: "Markdown", content });
  const memo = await created("create_memo", { name: markup, type: "网站", fields: [{ label: markup, value: markup }] });

  // Without the policy, so that the pages are shown to be safe by themselves.
  const bare = await newPage({ bypassCSP: true, storageState: await page.context().storageState() });
  const asked: string[] = [];
  bare.on("request", (request) => asked.push(request.url()));
  const paths = ["/items", "/items?q=script", "/audit", `/records/memo/${memo}`, `/records/memo/${memo}/edit`];
  for (const path of [
    ...paths,
    `/records/diary/${markdown}`,
    `/records/diary/${markdown}/edit`,
    `/records/diary/${diary}`,
  ]) {
    expect((await bare.goto(address + path))?.status(), path).toBe(200);
    expect(
      await bare.evaluate("[globalThis.ran, document.querySelectorAll('main script, [onerror], [onload]').length]"),
      path,
    ).toEqual([undefined, 0]);
  }
  expect(asked.filter((url) => !url.startsWith(address))).toEqual([]);
  await bare.close();

  await page.goto(`${address}/records/diary/${diary}`);
  expect(
    await page.getByText("Styled").evaluate((styled) => [getComputedStyle(styled).color, styled.className]),
  ).toEqual(["rgb(1, 2, 3)", ""]);
  expect(await page.getByText("link", { exact: true }).getAttribute("href")).toBeNull();
});

it("makes a memo, and reveals and copies a secret that is not in its page", async () => {
  await page.goto(`${address}/records/memo/new`);
  await page.getByLabel("Name").fill("Bank");
  await page.getByLabel("Type").selectOption({ label: "Bank card" });
  for (const [label, value] of [
    ["Wrong", "row"],
    ["Password", " two\nlines "],
  ] as const) {
    await button("Add").click();
    await page.keyboard.type(label);
    await button("Several lines").last().press("Enter");
    await page.getByLabel("Value").last().fill(value);
  }
  await button("Remove").first().click();
  await button("Save").click();
  await page.getByRole("heading", { name: "Bank" }).waitFor();
  expect(await page.content()).not.toMatch(/lines|Wrong/);

  await button("Copy").click();
  await page.getByText("Copied").waitFor();
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe(" two\nlines ");
  await button("Reveal").click();
  await expect.poll(() => page.locator("output").textContent(), { timeout: 10_000 }).toBe(" two\nlines ");
});

it("ticks, stars, deletes and restores a todo", async () => {
  const id = await created("create_todo", { title: "Trip", mainText: "Book it", subTexts: ["Flights", "Hotel"] });
  await page.goto(`${address}/records/todo/${id}`);
  await inline(() => page.getByLabel("Hotel").click());
  await inline(() => button("Star").click());
  await button("Delete").click();
  await page.getByText("Moved to the recycle bin.").waitFor();
  await page.getByRole("link", { name: "Recycle bin" }).click();
  await button("Restore").click();
  await page.getByText("The recycle bin is empty").waitFor();
  const { item } = JSON.parse(await call("read_item", { type: "todo", id }));
  expect(item).toMatchObject({ isStarred: true, checkedStates: [false, false, true] });
});

it("fits a phone, in Chinese and in the dark", async () => {
  const storageState = await page.context().storageState();
  const phone = await newPage({
    storageState,
    locale: "zh-CN",
    colorScheme: "dark",
    viewport: { width: 360, height: 720 },
  });
  for (const path of ["/items", "/records/memo/new", "/access", "/audit", "/bin", "/security"]) {
    await phone.goto(address + path);
    expect(await phone.locator("h1").textContent(), path).toMatch(/\p{Script=Han}/u);
    expect(await phone.evaluate("document.documentElement.scrollWidth"), path).toBe(360);
  }
  expect(await phone.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(17, 18, 23)");
  await phone.close();
});

it("clears the screen when the vault locks, and unlocks with its password", async () => {
  await page.goto(`${address}/security`);
  await page.getByLabel("New password").fill(PASSWORD);
  await page.getByLabel("Type it again").fill(PASSWORD);
  await button("Set password").click();
  await button("Lock now").waitFor();
  await page.goto(`${address}/items/memo`);

  await server.ok(["lock"]);
  await page.getByRole("heading", { name: "The vault is locked" }).waitFor();
  await page.getByLabel("Vault password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Bank" }).waitFor();
  expect(await call("list_items")).toContain("Bank");
});
