import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { newFolder } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";
import { item, opml, rss, startSite } from "../raindrop/site.js";

const read = (pid: number | string, name: string) => readFile(`/proc/${pid}/${name}`, "utf8").catch(() => "");
const bytes = (status: string, name: string) => Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) * 1024;

/** Resident bytes of the server and its worker. Both map Node's own code, which is in memory once. */
async function memoryOf(pid: number) {
  const child = (await read(pid, `task/${pid}/children`)).trim();
  const [server, worker] = await Promise.all([read(pid, "status"), child && read(child, "status")]);
  const sum = bytes(server, "VmRSS") + bytes(worker, "VmRSS");
  return { sum, together: sum - bytes(worker, "RssFile") };
}

/** Escaped HTML with a character beyond Latin-1, which doubles what the text takes in memory. */
function feedOf(name: string, entries: number, paragraphs: number) {
  const paragraph = (id: number) =>
    `&lt;p&gt;It’s part ${id} of a &lt;b&gt;long&lt;/b&gt; story that goes on.&lt;/p&gt;`;
  const fields = (id: number) =>
    `<title>${name} ${id}</title><description>${paragraph(id).repeat(paragraphs)}</description>`;
  return rss(name, ...Array.from({ length: entries }, (_, id) => item(`${id}`, fields(id))));
}

test("a server fetches 1,000 feeds, large, slow and bombs among them, in 300 MB, and answers meanwhile", async () => {
  const site = await startSite();
  const bomb = gzipSync(Buffer.alloc(64 * 1024 * 1024));
  site.pages.slow = (_, response) => response.write("<rss>");
  for (let index = 0; index < 989; index++) site.pages[`small${index}`] = feedOf("Small", 3, 5);
  for (let index = 0; index < 8; index++) {
    site.pages[`bomb${index}`] = (_, response) => response.writeHead(200, { "content-encoding": "gzip" }).end(bomb);
  }
  for (const name of ["large1", "large2"]) site.pages[name] = feedOf("Large", 5000, 23);
  expect(Buffer.byteLength(site.pages.large1 as string) / 2 ** 20).toBeCloseTo(10, 0);
  const folder = newFolder({ "all.opml": opml(Object.keys(site.pages).map((path) => [path, site.url(path)])) });

  const raindrop = TestServer.built("raindrop");
  const token = await raindrop.account("ann");
  await raindrop.ok(["opml", "import", "--account", "ann", join(folder, "all.opml")]);
  const served = await raindrop.serve(["--allow-private-feeds"]);
  const client = await raindrop.connect(served.url, token);
  const peak = { together: 0, sum: 0 };
  const sampling = setInterval(async () => {
    const { together, sum } = await memoryOf(served.pid);
    peak.together = Math.max(peak.together, together);
    peak.sum = Math.max(peak.sum, sum);
  }, 25);

  const newest = new Set<string>();
  let slowest = 0;
  let feeds: { title: string; unreadCount: number; checkedAt: string | null; error: string | null }[] = [];
  try {
    do {
      for (let calls = 0; calls < 8; calls++) {
        const start = performance.now();
        newest.add((await client.call("list_entries", { limit: 1 })).items[0]?.entryId);
        slowest = Math.max(slowest, performance.now() - start);
        await sleep(600);
      }
      if (site.requests.length >= 1000) feeds = await raindrop.json(["subscriptions", "--account", "ann"]);
    } while (feeds.length === 0 || feeds.some(({ checkedAt }) => !checkedAt));
  } finally {
    clearInterval(sampling);
  }

  const [together, sum] = [peak.together, peak.sum].map((size) => Math.round(size / 1e6));
  console.info(`Peak: ${together} MB; ${sum} MB as a sum of RSS. Slowest call: ${Math.round(slowest)} ms.`);
  expect(together).toBeGreaterThan(50);
  expect(together).toBeLessThan(300);
  expect(newest.size, "answers from different stages of the refresh").toBeGreaterThan(3);
  expect(feeds.flatMap(({ error }) => error ?? [])).toEqual([
    ...Array(8).fill(expect.stringContaining("larger than 10 MiB")),
    expect.stringContaining("within 30 seconds"),
  ]);
  expect(site.requests).toHaveLength(1000);
  expect(feeds.reduce((sum, { unreadCount }) => sum + unreadCount, 0)).toBe(989 * 3 + 2 * 5000);
}, 300_000);
