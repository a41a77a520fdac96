import { readdirSync } from "node:fs";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { readMessage, templatesOf } from "../../runtime/console/sentences.js";
import { ERRORS_ZH } from "../../servers/raindrop/console/errors-zh.js";
import { MAX_FEED_BYTES } from "../../servers/raindrop/feed/limits.js";
import { exportOpml } from "../../servers/raindrop/opml/export-opml.js";
import { refreshDue } from "../../servers/raindrop/refresh/refresh-due.js";
import { subscribe } from "../../servers/raindrop/refresh/subscribe.js";
import { hurry } from "../../servers/raindrop/store/schedule.js";
import { writeStep } from "../../servers/raindrop/store/write-step.js";
import { newFolder, writeInto } from "../harness/folders.js";
import { openReader, type Reader } from "./reader.js";
import { item, rss, startSite } from "./site.js";

// Two spellings of one loopback address stand for the internet and for a private network.
const network = { hosts: { localhost: ["127.0.0.1", "::ffff:7f00:1"] }, publicAddresses: ["127.0.0.1"] };
const [site, inside] = [await startSite(), await startSite({ "": rss("Inside") })];

const folder = newFolder({ "own.xml": rss("Own", item("private")) });
const file = pathToFileURL(join(folder, "own.xml")).href;
const downloads = newFolder();

const redirect =
  (location: string): RequestListener =>
  (_, response) =>
    response.writeHead(302, { location }).end();

const REFUSED: Record<string, [page: string | Buffer | RequestListener, words: string]> = {
  large: [(_, response) => response.write(Buffer.alloc(MAX_FEED_BYTES + 1)), "larger than 10 MiB"],
  slow: [(_, response) => response.write("<rss>"), "did not arrive within 0.2 seconds"],
  bomb: [
    (_, response) => {
      const member = gzipSync(Buffer.alloc(1024 * 1024));
      response.writeHead(200, { "content-encoding": "gzip" }).end(Buffer.concat(Array(4096).fill(member)));
    },
    "larger than 10 MiB",
  ],
  entities: [`<!DOCTYPE rss [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>${rss("&b;")}`, "entity definitions"],
  long: [rss("Long", "<item/>".repeat(5001)), "more than 5,000 entries"],
  deep: [rss("Deep", "<a>".repeat(127)), "deeper than 128 levels"],
  private: [redirect(`http://[::ffff:7f00:1]:${inside.port}/`), "not a public address"],
  named: [redirect(`http://localhost:${inside.port}/`), "not a public address"],
  file: [redirect(file), "not an HTTP address"],
  loop: [redirect("/loop"), "more than 5 times"],
  page: ["<html></html>", "not a feed"],
  gone: [(_, response) => response.writeHead(410).end(), "410 Gone"],
};

let reader: Reader;
afterAll(() => void vi.unstubAllEnvs());
beforeAll(async () => {
  reader = await openReader();
  vi.stubEnv("TMPDIR", downloads);
  for (const [name, [page]] of Object.entries(REFUSED)) site.pages[name] = page;
  site.pages.good = rss("Good", item("a"));
  const fetchAll = async (names: string[], timeoutMs?: number) => {
    await reader.import(
      "ann",
      names.map((name) => [name, site.url(name)]),
    );
    await refreshDue({ ...reader.context, flags: {} }, { network, timeoutMs });
  };
  await fetchAll(["slow"], 200);
  await fetchAll(Object.keys(site.pages));
});

test.each(Object.entries(REFUSED))("%s is refused, and says why in both languages", async (name, [, words]) => {
  const feed = (await reader.feeds("ann")).find(({ title }) => title === name);
  expect(feed).toMatchObject({ error: expect.stringContaining(words), unreadCount: 0 });
  const readings = readMessage(feed?.error as string, templatesOf(Object.keys(ERRORS_ZH)));
  expect(
    readings.filter(({ words }) => !Object.hasOwn(ERRORS_ZH, words)),
    "without Chinese",
  ).toEqual([]);
});

test("none of them stops the good feed, reaches the private site, or leaves a download behind", async () => {
  expect(await reader.entries("ann")).toMatchObject([{ title: "a" }]);
  expect([inside.requests, readdirSync(downloads), reader.logged]).toEqual([[], [], []]);
});

test("a failed first fetch subscribes to nothing, and a later one is kept on the feed", async () => {
  await expect(reader.subscribe("bob", site.url("later"))).rejects.toThrow("404");
  expect(await reader.feeds("bob")).toEqual([]);
  site.pages.later = rss("Later");
  await reader.subscribe("bob", site.url("later"));
  site.pages.later = "";
  await expect(reader.subscribe("bob", site.url("later"))).rejects.toThrow("it is empty");
  expect(await reader.feeds("bob")).toMatchObject([{ title: "Later", error: expect.stringContaining("it is empty") }]);
});

test("only a command reads a file, and only its account gets the entries", async () => {
  const own = await openReader();
  await subscribe(own.context, "ann", file, { allowFiles: true });
  await expect(own.subscribe("bob", file)).rejects.toThrow("not an HTTP address");
  expect(
    await own.import("bob", [
      ["", file],
      ["", join(folder, "own.xml")],
    ]),
  ).toMatchObject({ added: 0 });
  expect(await own.entries("bob")).toEqual([]);

  writeInto(folder, { "own.xml": rss("Own", item("later")) });
  await own.tick(1000);
  await writeStep(own.context, (db) => hurry(db, "ann", undefined, own.context.now()));
  await own.tick();
  expect(await own.entries("ann")).toMatchObject([{ title: "private" }]);
  expect(await exportOpml(own.context, "ann")).toEqual({ opml: expect.not.stringContaining("own.xml"), files: 1 });
});
