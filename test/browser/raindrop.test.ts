import { readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { beforeAll, expect, test, vi } from "vitest";
import { newPage, signIn } from "../harness/browser.js";
import { newFolder, ROOT } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";
import { item, opml, rss, startSite } from "../raindrop/site.js";

const story = (guid: string, title: string, text: string) =>
  item(guid, `<title>${title}</title><link>https://example.org/${guid}</link><description>${text}</description>`);
const SCRIPT = "&amp;lt;script&amp;gt;alert(1)&amp;lt;/script&amp;gt;";

const held: ServerResponse[] = [];
const site = await startSite({
  harbour: rss(
    "Harbour",
    story("tide", "Tide tables", `High water at noon. ${SCRIPT}`),
    story("ferry", "Ferry", "Late"),
  ),
  home: '<html><link rel="alternate" type="application/rss+xml" href="/rich"></html>',
  rich: rss(
    "Rich",
    story(
      "list",
      "Café list",
      '<![CDATA[<ul><li><em>Bread</em></li></ul><a href="/more">More</a><img src="/a.png">]]>',
    ),
  ),
  held: (_, response) => held.push(response),
  many: rss("Many", ...Array.from({ length: 31 }, (_, index) => item(`Number ${index}`))),
});

// From its spec, so that the bundled extension is shown to find its views and its parser.
const raindrop = TestServer.ofSpec(join(ROOT, "spec/raindrop"));
let served: Awaited<ReturnType<TestServer["serve"]>>;
let page: Page;
let entryUrl: string;

const link = (name: string) => page.getByRole("link", { name, exact: true }).first();
const button = (name: string) => page.getByRole("button", { name, exact: true }).first();
const sees = (text: string, on = page) => on.getByText(text).first().waitFor();

beforeAll(async () => {
  await raindrop.account("ann");
  served = await raindrop.serve(["--allow-private-feeds"]);
  page = await newPage();
  page.on("dialog", (dialog) => dialog.accept());
});

test("sign in, import, read, make a token, use it, revoke it", async () => {
  await signIn(page, served.address, "ann");
  await link("Add feeds").click();
  const feeds = opml([
    ...["harbour", "held", "gone"].map((path): [string, string] => [path, site.url(path)]),
    ["Local", "file:///feed.xml"],
  ]);
  await page
    .getByLabel("OPML file")
    .setInputFiles({ name: "mine.opml", mimeType: "text/xml", buffer: Buffer.from(feeds) });
  await button("Import OPML").click();
  await sees("Added 3 feeds. Skipped 1");
  await sees("This is not an HTTP address.");

  await link("Go to your feeds").click();
  await sees("Checking feeds: 2 of 3");
  held[0]?.end(rss("Held"));
  await page.getByRole("progressbar").waitFor({ state: "detached" });
  await sees("The site answered 404 Not Found.");

  await link("Reading").click();
  await link("Tide tables").click();
  await sees("High water at noon. <script>alert(1)</script>");
  await button("Mark as unread").waitFor();
  await button("Star").click();
  await page.getByRole("button", { name: "Star", pressed: true }).waitFor();
  entryUrl = page.url();

  await link("Tokens").click();
  await page.getByLabel("Name").fill("Assistant");
  await button("Create token").click();
  const token = /rdmcp_\S+/.exec(await page.locator("#new-token").innerText())?.[0] as string;
  const client = await raindrop.connect(served.url, token);
  expect((await client.call("list_entries")).items).toMatchObject([
    { title: "Tide tables", isRead: true, isStarred: true },
    { title: "Ferry", isRead: false, isStarred: false },
  ]);

  const row = page.locator("li, tr").filter({ hasText: "Assistant" });
  await row.getByRole("button", { name: "Revoke" }).click();
  await row.waitFor({ state: "detached" });
  await expect(client.call("list_entries")).rejects.toMatchObject({ status: 401 });
  expect(served.output.stderr).not.toContain(token);
});

test("subscribe, page, mark, export and unsubscribe", async () => {
  await link("Feeds").click();
  await page.getByLabel("Feed address").fill(site.url("many"));
  await button("Subscribe").click();
  await sees("31 unread entries");
  await link("Older").click();
  await sees("Number 30");
  expect(await page.locator(".entries > li").count()).toBe(1);
  await button("Mark as read").click();
  await sees("30 unread entries");
  await button("Mark all as read").click();
  await sees("All caught up");
  await link("Reading").click();
  await sees("1 unread entry");
  await button("Refresh").click();
  await vi.waitUntil(() => page.url().includes("refreshing"));

  await link("Feeds").click();
  await page.locator("li").filter({ hasText: "gone" }).getByRole("button", { name: "Unsubscribe" }).click();
  await sees("Unsubscribed.");
  const [download] = await Promise.all([page.waitForEvent("download"), link("Export OPML").click()]);
  expect(readFileSync(await download.path(), "utf8").match(/(?<=text=")[^"]+/g)).toEqual(["harbour", "held", "Many"]);
});

test("find a site's feed, read it formatted, search, file it and correct its address", async () => {
  await page.getByLabel("Feed address").fill(site.url("home"));
  await button("Subscribe").click();
  await sees("1 unread entry");
  await link("Reading").click();
  await page.getByRole("searchbox").fill("bread cafe");
  await page.keyboard.press("Enter");
  await page.waitForURL(/q=/);
  expect(await page.locator(".entries .title").allInnerTexts()).toEqual(["Café list"]);
  await link("Café list").click();
  expect(await page.locator(".prose li em").innerText()).toBe("Bread");
  expect(await link("More").getAttribute("href")).toBe("https://example.org/more");
  expect(await page.locator(".prose img").count()).toBe(0);
  await button("Mark as unread").waitFor();
  await link("Back to the list").click();
  await page.locator(".title:focus", { hasText: "Café list" }).waitFor();

  await link("Feeds").click();
  await page.locator("li").filter({ hasText: "Rich" }).getByRole("link", { name: "Edit the feed" }).click();
  await page.getByLabel("Folder").fill("Food / Baking");
  await button("Save").click();
  await sees("Saved.");
  site.pages.moved = site.pages.rich as string;
  await page.getByLabel("Feed address").fill(site.url("moved"));
  await button("Change the address").click();
  await sees("The address works, and is saved.");
  await link("Feeds").click();
  await link("Food / Baking").click();
  await sees("All caught up");
});

test("another account, in Chinese, reaches neither the first one's entries nor a file", async () => {
  await raindrop.account("bo");
  const other = await newPage({ locale: "zh-CN" });
  await signIn(other, served.address, "bo");
  await sees("还没有订阅源", other);
  expect((await other.goto(entryUrl))?.status()).toBe(404);

  const file = join(newFolder({ "own.xml": rss("Own") }), "own.xml");
  for (const source of [file, pathToFileURL(file).href]) {
    await other.goto(`${served.address}/feeds`);
    await other.locator("[name=address]").fill(source);
    await other.keyboard.press("Enter");
    await sees("这不是 HTTP 地址。", other);
  }
});
