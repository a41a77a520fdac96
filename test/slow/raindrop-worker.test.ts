import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { fetchFeed } from "../../servers/raindrop/fetch/fetch-feed.js";
import { newFolder } from "../harness/folders.js";
import { start } from "../harness/processes.js";
import { TestServer } from "../harness/server.js";
import { item, rss, startSite } from "../raindrop/site.js";

const PRIVATE = "--allow-private-feeds";

/** Loaded before a command, it ends the command if that process fetches or sets a V8 flag. */
const WATCH = `
  import { subscribe } from "node:diagnostics_channel";
  import { syncBuiltinESMExports } from "node:module";
  import v8 from "node:v8";
  subscribe("http.client.request.start", () => process.exit(91));
  v8.setFlagsFromString = () => process.exit(92);
  syncBuiltinESMExports();`;

test("a command leaves fetching to its worker, and sets no V8 flag", async () => {
  const site = await startSite({ news: rss("News", item("a")).padEnd(3_000_000) });
  const { launcher } = TestServer.built("raindrop");
  const watch = pathToFileURL(join(newFolder({ "watch.mjs": WATCH }), "watch.mjs")).href;
  const raindrop = new TestServer(["--import", watch, ...launcher]);
  await raindrop.account("ann");
  await raindrop.ok(["subscribe", "--account", "ann", PRIVATE, site.url("news")]);
  expect(await raindrop.json(["subscriptions", "--account", "ann"])).toMatchObject([{ unreadCount: 1 }]);
});

test("Ctrl-C, which reaches the worker too, blames no feed and leaves nothing behind", async () => {
  const site = await startSite({ news: rss("News") });
  const [raindrop, downloads] = [TestServer.built("raindrop"), newFolder()];
  await raindrop.account("ann");
  await raindrop.ok(["subscribe", "--account", "ann", PRIVATE, site.url("news")]);
  site.pages.news = (_, response) => response.write("<rss>");
  const { child, ended } = start(raindrop.words("refresh", PRIVATE), { env: { TMPDIR: downloads } });
  await vi.waitUntil(() => site.requests.length === 2, { timeout: 30_000 });

  const worker = Number(readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8"));
  expect(worker).toBeGreaterThan(0);
  process.kill(worker, "SIGINT");
  child.kill("SIGINT");
  const { status, stderr } = await ended;
  expect([status === 0, stderr]).toEqual([false, expect.stringContaining("Interrupted")]);
  await vi.waitUntil(() => site.requests[1]?.socket.destroyed, { timeout: 30_000 });
  expect([site.requests.length, readdirSync(downloads).filter((name) => name.startsWith("raindrop"))]).toEqual([2, []]);
  expect(await raindrop.json(["subscriptions", "--account", "ann"])).toMatchObject([{ error: null }]);
});

test("a download's time does not run while its process is busy with another feed", async () => {
  const { url } = await startSite({
    news(_, response) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3100);
      response.end(rss("News"));
    },
  });
  const fetched = fetchFeed(url("news"), new PassThrough().resume(), { allowPrivate: true, timeoutMs: 3000 });
  expect(await fetched).toMatchObject({ address: url("news") });
});
