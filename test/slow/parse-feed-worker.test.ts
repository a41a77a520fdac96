import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { FeedError } from "../../servers/raindrop/feed/parse-feed.js";
import { type BatchedFeed, FeedWorker } from "../../servers/raindrop/worker/feed-worker.js";
import { newFolder } from "../harness/folders.js";
import { startSite } from "../raindrop/site.js";

const address = "https://example.org/feed";
const rss = (title: string, items = ""): string => `<rss><channel><title>${title}</title>${items}</channel></rss>`;
const body = "&lt;p&gt;It’s a &lt;b&gt;long&lt;/b&gt; story, and it goes on.&lt;/p&gt;".repeat(26);
const items = Array.from(
  { length: 5000 },
  (_, id) => `<item><guid>${id}</guid><description>${body}</description></item>`,
);
const latin1 = Buffer.from(rss("Café", "<item><link>/1</link></item><item><link>/2</link></item>"), "latin1");
const folder = newFolder({
  latin1,
  gone: "Gone",
  small: rss("Small"),
  large: rss("Large", items.join("")),
  ampersands: rss("’".padEnd(10_000_000, "&")),
});

const worker = new FeedWorker();
const parser = worker.parse.bind(worker);
const request = (name: string, charset?: string) => {
  return { file: join(folder, name), output: join(newFolder(), "entries"), address, charset };
};
const parse = (name: string, signal?: AbortSignal, charset?: string) => parser(request(name, charset), collect, signal);

async function collect({ batches, ...feed }: BatchedFeed) {
  const entries = [];
  for await (const batch of batches) entries.push(...batch);
  return { ...feed, entries };
}

test("gives each call its own answer, with the last entry first", async () => {
  const calls = [parse("latin1", undefined, "iso-8859-1"), parse("gone"), parse("small")];
  const entries = [{ url: "https://example.org/2" }, { url: "https://example.org/1" }];
  expect(await Promise.allSettled(calls)).toMatchObject([
    { status: "fulfilled", value: { title: "Café", entries } },
    { status: "rejected", reason: expect.any(FeedError) },
    { status: "fulfilled", value: { title: "Small", entries: [] } },
  ]);
  await expect(calls[1]).rejects.toThrow("not a feed");
});

test("holds one feed at a time", async () => {
  const steps: string[] = [];
  const use = async () => {
    steps.push("start");
    await new Promise((resolve) => setTimeout(resolve, 50));
    steps.push("end");
  };
  await Promise.all([parser(request("small"), use), parser(request("small"), use)]);
  expect(steps).toEqual(["start", "end", "start", "end"]);
});

test("a feed that takes too much memory stops neither the next nor a download", async () => {
  const site = await startSite({ news: (_, response) => response.write("Half of a long answer") });
  const file = join(newFolder(), "feed");
  const downloaded = worker.download({ address: site.url("news"), file, allowPrivate: true });
  await vi.waitUntil(() => site.requests.length > 0, { timeout: 30_000 });
  site.pages.news = "Whole";

  const [first, second] = [parse("ampersands"), parse("small")];
  await expect(first).rejects.toThrow(FeedError);
  await expect(first).rejects.toThrow("too much memory");
  expect((await second).title).toBe("Small");
  await downloaded;
  expect(readFileSync(file, "utf8")).toBe("Whole");
});

test("a feed that takes too long does not stop the next, whose time starts with its turn", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const [first, second] = [parse("large"), parse("small")];
  while (vi.getTimerCount() === 0) await setImmediate();
  vi.advanceTimersByTime(30_000);
  vi.useRealTimers();
  await expect(first).rejects.toThrow(FeedError);
  await expect(first).rejects.toThrow("too long");
  expect((await second).title).toBe("Small");
});

test("aborting rejects running and waiting calls, and blames no feed", async () => {
  const stopping = new AbortController();
  const listening = vi.spyOn(stopping.signal, "addEventListener");
  const unfinished = Promise.allSettled([parse("large", stopping.signal), parse("small", stopping.signal)]);
  while (listening.mock.calls.length === 0) await setImmediate();
  const reason = new Error("Shutting down");
  stopping.abort(reason);
  expect(await unfinished).toEqual(Array(2).fill({ status: "rejected", reason }));
});

test("aborting a download hangs up on its site, and leaves the others running", async () => {
  const stopping = new AbortController();
  const site = await startSite({
    stuck: () => stopping.abort(new Error("Shutting down")),
    other: async (_, response) => {
      await vi.waitUntil(() => site.requests.find(({ url }) => url === "/stuck")?.socket.destroyed, {
        timeout: 30_000,
      });
      response.end("Whole");
    },
  });
  const download = (path: string, signal?: AbortSignal) =>
    worker.download({ address: site.url(path), file: join(newFolder(), "feed"), allowPrivate: true }, signal);
  const other = download("other");
  await expect(download("stuck", stopping.signal)).rejects.toThrow("Shutting down");
  expect([await other, site.requests.length]).toMatchObject([{ address: site.url("other") }, 2]);
});
