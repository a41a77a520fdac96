import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { SDKS, type TestClient } from "../harness/clients.js";
import { newFolder, ROOT, writeInto } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";
import { item, opml, rss, startSite } from "../raindrop/site.js";

const CASES = join(ROOT, "test/cases/feeds");
const expected: Record<string, { title: string; publishedAt?: string }[] | null> = JSON.parse(
  readFileSync(join(CASES, "expected.json"), "utf8"),
);
const readable = Object.keys(expected).filter((name) => expected[name]);
const PRIVATE = "--allow-private-feeds";

const long = { title: "𝒯".repeat(513), content: `${"🌧".repeat(32_768)}雨雨` };
const folder = newFolder({
  "long.xml": rss("Long", item("long", `<title>${long.title}</title><description>${long.content}</description>`)),
});
const site = await startSite();
const raindrop = TestServer.built("raindrop");
const ann = (...words: string[]) => [...words, "--account", "ann"];

let served: Awaited<ReturnType<TestServer["serve"]>>;
let token: string;
let client: TestClient;
let subscribed: Awaited<ReturnType<TestServer["run"]>>;
let feedIds: string[];

beforeAll(async () => {
  token = await raindrop.account("ann");
  served = await raindrop.serve([PRIVATE]);
  client = await raindrop.connect(served.url, token);
  const sources = ["not-a-feed.html", ...readable, join(folder, "long.xml"), "missing.xml", ...readable];
  subscribed = await raindrop.run(ann("subscribe", ...sources), { cwd: CASES });
  feedIds = subscribed.stdout.trim().split("\n");
});

test("subscribe goes on past a source that fails, and gives a feed the same id the second time", () => {
  expect(subscribed.status).toBe(1);
  expect(subscribed.stderr).toMatch(/^not-a-feed.html: This is not a feed.*\nmissing.xml: There is no such file.*\n$/);
  expect(feedIds.slice(readable.length + 1)).toEqual(feedIds.slice(0, readable.length));
});

describe.each(SDKS)("SDK %s", (sdk) => {
  let client: TestClient;
  beforeAll(async () => {
    client = await raindrop.connect(served.url, token, sdk);
  });

  test.each(readable)("%s", async (name) => {
    const feedId = feedIds[readable.indexOf(name)];
    const { items } = await client.call("list_entries", { feedId });
    expect(items).toHaveLength(expected[name]?.length as number);
    for (const wanted of expected[name] ?? []) {
      const { entryId } = items.find(({ title }: { title: string }) => title === wanted.title);
      const time = wanted.publishedAt ? new Date(wanted.publishedAt).toISOString() : expect.stringMatching(/^2.*Z$/);
      expect(await client.call("get_entry", { entryId })).toMatchObject({ ...wanted, feedId, publishedAt: time });
    }
  });

  test("the tools only read, and say that feed text is untrusted", async () => {
    const untrusted = { description: expect.stringContaining("untrusted"), annotations: { readOnlyHint: true } };
    const names = ["list_subscriptions", "list_entries", "get_entry"];
    expect((await client.sdk.listTools()).tools).toMatchObject(names.map((name) => ({ name, ...untrusted })));
    expect(client.sdk.getInstructions()).toContain("untrusted");
  });

  test("subscriptions come in pages, with their unread counts", async () => {
    const first = await client.call("list_subscriptions", { limit: 6 });
    const rest = await client.call("list_subscriptions", { limit: 50, cursor: first.nextCursor });
    const counts = [...readable.map((name) => expected[name]?.length), 1];
    const any = expect.any(String);
    expect([...first.items, ...rest.items].reverse()).toEqual(
      counts.map((unreadCount, at) => ({ subscriptionId: any, feedId: feedIds[at], title: any, unreadCount })),
    );
    expect(rest.nextCursor).toBeNull();
  });
});

test("long text is cut by code points, and offset reads on", async () => {
  const feedId = feedIds[readable.length];
  const { items } = await client.call("list_entries", { feedId });
  const [{ entryId, publishedAt }] = items;
  const common = { entryId, feedId, title: "𝒯".repeat(512), url: null, publishedAt, isRead: false, isStarred: false };
  expect(items).toEqual([{ ...common, summary: "🌧".repeat(2048) }]);
  const read = (offset?: number) => client.call("get_entry", { entryId, offset });
  expect(await read()).toEqual({ ...common, author: null, content: "🌧".repeat(32_768), truncated: true });
  expect(await read(32_767)).toEqual({ ...common, author: null, content: "🌧雨雨" });
  expect(await read(40_000)).toMatchObject({ content: "" });
});

test("a list refuses what it cannot take, and names the argument", async () => {
  for (const bad of [{ limit: 0 }, { limit: 51 }, { state: "read" }, { since: "yesterday" }, { cursor: "x" }]) {
    expect(await client.refusal("list_entries", bad)).toContain(Object.keys(bad)[0]);
  }
});

test("a feed gives the same entries however it is saved or sent", async () => {
  const text = readFileSync(join(CASES, "latin1.xml"), "latin1").replace(/ encoding="[^"]+"/, "");
  const send =
    (headers: Record<string, string>, body: Buffer): RequestListener =>
    (_, response) =>
      response.writeHead(200, headers).end(body);
  const other = await startSite({
    windows: `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    wide: Buffer.from(`\uFEFF${text}`, "utf16le"),
    labelled: send({ "content-type": "text/html; charset=ISO-8859-1" }, Buffer.from(text, "latin1")),
    packed: send({ "content-encoding": "gzip" }, gzipSync(text)),
  });
  await raindrop.ok(ann("subscribe", PRIVATE, ...Object.keys(other.pages).map(other.url)));
  const { items } = await client.call("list_entries", { query: "CAFÉ" });
  expect(items).toMatchObject(Array(5).fill({ title: "Café à Zürich" }));
});

test("a private address takes the flag, and a password in an address is not printed", async () => {
  site.pages.news = rss("News", item("first"));
  const url = site.url("news").replace("//", "//me:s3cret@");
  const refused = await raindrop.run(ann("subscribe", url));
  expect(refused).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(PRIVATE) });
  expect(site.requests).toEqual([]);
  const feedId = await raindrop.ok(ann("subscribe", url, PRIVATE));
  const listed = await raindrop.json(ann("subscriptions"));
  expect(listed).toContainEqual(expect.objectContaining({ feedId, title: "News", url: site.url("news"), error: null }));
  expect(refused.stderr + JSON.stringify(listed)).not.toContain("s3cret");
});

test("the server fetches what an import has added, and refresh goes on past a feed that fails", async () => {
  site.pages.good = rss("Good", item("imported"));
  const feeds: [string, string][] = [
    ["Broken", site.url("broken")],
    ["Good", site.url("good")],
    ["Bad", "ftp://x/"],
  ];
  writeInto(folder, { "mine.opml": opml(feeds), "long.xml": rss("Long", item("rewritten")) });
  expect(await raindrop.run(ann("opml", "import", "mine.opml"), { cwd: folder })).toEqual({
    status: 0,
    stdout: "Subscriptions added: 2. Skipped: 1.\n",
    stderr: expect.stringMatching(/^Skipped Bad \(ftp:\/\/x\/\): This is not an HTTP address/),
  });
  const found = async (query: string) => (await client.call("list_entries", { query })).items.length;
  await vi.waitUntil(() => found("imported"), { timeout: 30_000, interval: 1000 });

  site.pages.news = rss("News", item("second"), item("first"));
  expect(await raindrop.run(["refresh", PRIVATE])).toEqual({
    status: 1,
    stdout: "Feeds refreshed: 22 of 23. New entries: 2.\n",
    stderr: expect.stringMatching(/^Checked .*Checked 23 of 23\n[^\n]*: The site answered 404 Not Found[^\n]*\n$/s),
  });
  expect(await found("rewritten")).toBe(1);
});

test("what is left after unsubscribing is exported, but for files", async () => {
  const { items } = await client.call("list_entries", { query: "imported" });
  await raindrop.ok(ann("unsubscribe", items[0].feedId));
  expect(await client.refusal("get_entry", { entryId: items[0].entryId })).toMatch(/^not_found/);
  const { stdout, stderr } = await raindrop.run(ann("opml", "export"));
  expect(stdout.match(/(?<=text=")[^"]+/g)).toEqual(["Broken", "News", ...Array(4).fill("Test feed")]);
  expect(stderr).toContain("files and not addresses: 16");
});

test("the server stops while a site keeps it waiting", async () => {
  site.pages.stuck = () => {};
  writeInto(folder, { "stuck.opml": opml([["Stuck", site.url("stuck")]]) });
  await raindrop.ok(ann("opml", "import", join(folder, "stuck.opml")));
  await vi.waitUntil(() => site.requests.at(-1)?.url === "/stuck", { timeout: 30_000 });
  const { status, stderr } = await served.stop();
  expect(status).toBe(0);
  expect(stderr).not.toMatch(/"error"|s3cret/);
});
