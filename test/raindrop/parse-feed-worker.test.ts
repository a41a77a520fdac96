import { execFile } from "node:child_process";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { createFeedParser, type FeedParser } from "../../servers/raindrop/feed/feed-parser.js";
import { FeedError, parseFeed } from "../../servers/raindrop/feed/parse-feed.js";

const source = { address: "https://example.org/feed" };
const rss = (title: string, items = ""): string => `<rss><channel><title>${title}</title>${items}</channel></rss>`;
const small = Buffer.from(rss("Small"));
const body = "&lt;p&gt;It’s a &lt;b&gt;long&lt;/b&gt; story, and it goes on.&lt;/p&gt;".repeat(26);
const items = Array.from(
  { length: 5000 },
  (_, id) => `<item><guid>${id}</guid><description>${body}</description></item>`,
);
const large = Buffer.from(rss("Large", items.join("")));

function start(): FeedParser {
  const parser = createFeedParser();
  onTestFinished(() => parser.close());
  return parser;
}

test("gives each call its own answer, as parseFeed would", async () => {
  const parser = start();
  const latin1 = Buffer.from(rss("Café", "<item><link>/1</link></item>"), "latin1");
  const labelled = { ...source, charset: "iso-8859-1" };
  const calls = [
    parser.parse(latin1, labelled),
    parser.parse(Buffer.from("Gone"), source),
    parser.parse(small, source),
  ];
  expect(await Promise.allSettled(calls)).toEqual([
    { status: "fulfilled", value: parseFeed(latin1, labelled) },
    { status: "rejected", reason: expect.any(FeedError) },
    { status: "fulfilled", value: parseFeed(small, source) },
  ]);
  await expect(calls[1]).rejects.toThrow("not a feed");
});

test("reads a feed at the limits while the caller goes on", async () => {
  const parsing = start().parse(large, source);
  expect(await Promise.race([parsing, setImmediate("free")])).toBe("free");
  expect((await parsing).entries).toHaveLength(5000);
});

test("a feed that takes too much memory does not stop the next", async () => {
  const parser = start();
  const ampersands = Buffer.from(rss("’".padEnd(10_000_000, "&")));
  const [first, second] = [parser.parse(ampersands, source), parser.parse(small, source)];
  await expect(first).rejects.toThrow(FeedError);
  await expect(first).rejects.toThrow("too much memory");
  expect((await second).title).toBe("Small");
});

test("a feed that takes too long does not stop the next, whose time starts with its turn", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const parser = start();
  const [first, second] = [parser.parse(large, source), parser.parse(small, source)];
  await setImmediate();
  vi.advanceTimersByTime(30_000);
  await expect(first).rejects.toThrow(FeedError);
  await expect(first).rejects.toThrow("too long");
  expect((await second).title).toBe("Small");
});

test("closing rejects running, waiting and later calls, and blames no feed", async () => {
  const parser = start();
  const unfinished = Promise.allSettled([parser.parse(large, source), parser.parse(small, source)]);
  await setImmediate();
  await parser.close();
  const closed = { status: "rejected", reason: new Error("The feed parser is closed.") };
  expect(await unfinished).toEqual([closed, closed]);
  await expect(parser.parse(small, source)).rejects.toThrow("closed");
});

test("the built parser keeps a process alive only while it works", async () => {
  const built = new URL("../../dist/servers/raindrop/feed/feed-parser.js", import.meta.url);
  const script = `const parser = (await import(${JSON.stringify(built)})).createFeedParser();
    for (const text of process.argv.slice(1)) console.log((await parser.parse(Buffer.from(text), { address: "" })).title);`;
  const { stdout } = await promisify(execFile)(process.execPath, [
    "--input-type=module",
    "-e",
    script,
    rss("A"),
    rss("B"),
  ]);
  expect(stdout).toBe("A\nB\n");
});
