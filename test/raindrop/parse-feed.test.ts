import { readFileSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import {
  FeedError,
  MAX_FEED_BYTES,
  type ParsedEntry,
  parseFeed as parseLazily,
} from "../../servers/raindrop/feed/parse-feed.js";

function parseFeed(...given: Parameters<typeof parseLazily>) {
  const feed = parseLazily(...given);
  return { ...feed, entries: [...feed.entries] };
}

const address = "https://feeds.example.net/news/feed.xml";
const cases = new URL("../cases/feeds/", import.meta.url);

const parse = (text: string, from = address) => parseFeed(Buffer.from(text), { address: from });
const rss = (items: string, head = "<link>https://example.org/site/</link>"): string =>
  `<rss version="2.0"><channel><title>News</title>${head}${items}</channel></rss>`;
const atom = (entries: string): string =>
  `<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>${entries}</feed>`;
const json = (items: unknown): string =>
  JSON.stringify({ version: "https://jsonfeed.org/version/1.1", title: "News", items });
const item = (fields: string): ParsedEntry | undefined => parse(rss(`<item>${fields}</item>`)).entries[0];
const titles = (text: string): string[] => parse(text).entries.map(({ title }) => title);
const identities = (items: string): string[] => parse(rss(items)).entries.map(({ identity }) => identity);

function expectRefusal(read: () => unknown, words: string): void {
  expect(read).toThrow(FeedError);
  expect(read).toThrow(words);
}

describe("feeds as sites publish them", () => {
  const expected: Record<string, Partial<ParsedEntry>[] | null> = JSON.parse(
    readFileSync(new URL("expected.json", cases), "utf8"),
  );

  test.each(Object.entries(expected))("%s", (name, entries) => {
    const file = new URL(name, cases);
    const read = () => parseFeed(readFileSync(file), { address: file.href });
    if (!entries) return expectRefusal(read, "not a feed");
    expect(read().entries).toMatchObject(
      entries.map((entry) =>
        entry.publishedAt ? { ...entry, publishedAt: new Date(entry.publishedAt).toISOString() } : entry,
      ),
    );
  });
});

describe("formats", () => {
  test("RSS 2.0", () => {
    const fields = `<title>One</title><link>one</link><description>Short</description><author>a@example.org (Ann)</author>
      <content:encoded>&lt;p&gt;Long&lt;/p&gt;</content:encoded><pubDate>Tue, 02 Jul 2024 12:00:00 GMT</pubDate>`;
    expect(parse(rss(`<item>${fields}</item>`))).toEqual({
      title: "News",
      siteUrl: "https://example.org/site/",
      entries: [
        {
          identity: expect.stringMatching(/^[0-9a-f]{64}$/),
          title: "One",
          summary: "Short",
          content: "Long",
          markup: "<p>Long</p>",
          url: "https://example.org/site/one",
          author: "Ann",
          publishedAt: "2024-07-02T12:00:00.000Z",
        },
      ],
    });
  });

  test("RSS 0.91 with its DTD", () => {
    const doctype = '<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "rss-0.91.dtd">';
    expect(titles(doctype + rss("<item><title>Caf&eacute;</title></item>"))).toEqual(["Café"]);
  });

  test("RSS 1.0, with an entry that its table of contents omits", () => {
    const feed =
      parse(`<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
      xmlns:d="http://purl.org/dc/elements/1.1/"><channel><title>News</title>
      <items><rdf:Seq><rdf:li rdf:resource="https://example.org/1"/></rdf:Seq></items></channel>
      <item rdf:about="https://example.org/1"><title>One</title><d:date>2024-01-02</d:date><d:creator>Ann</d:creator></item>
      <item rdf:about="https://example.org/2"><title>Two</title></item></rdf:RDF>`);
    expect(feed.entries).toMatchObject([
      { title: "One", url: "https://example.org/1", author: "Ann", publishedAt: "2024-01-02T00:00:00.000Z" },
      { title: "Two", url: "https://example.org/2" },
    ]);
  });

  test("Atom text, XHTML and the feed's author", () => {
    const feed = parse(
      atom(`<author><name>Ann</name></author><entry><title>Use &lt;b&gt;bold&lt;/b&gt;</title>
      <content type="xhtml"><x:div xmlns:x="http://www.w3.org/1999/xhtml"><x:p>a &lt;i&gt; b</x:p><x:p>c<x:br/>d</x:p></x:div></content></entry>`),
    );
    expect(feed.entries).toMatchObject([{ title: "Use <b>bold</b>", content: "a <i> b\n\nc\nd", author: "Ann" }]);
  });

  test("Atom that quotes RSS", () => {
    expect(titles(atom('<entry><title><![CDATA[On <rss version="2.0"> feeds]]></title></entry>'))).toEqual([
      'On <rss version="2.0"> feeds',
    ]);
  });

  test("a video's description", () => {
    const entry = "<entry><id>1</id><media:group><media:description>Watch</media:description></media:group></entry>";
    expect(parse(atom(entry)).entries).toMatchObject([{ summary: "Watch", content: "Watch" }]);
  });

  test("a feed with no entries", () => {
    expect([rss(""), atom(""), json([])].map(titles)).toEqual([[], [], []]);
  });

  test("the charset of the response, and UTF-16", () => {
    const text = rss("<item><title>Café</title></item>");
    expect(parseFeed(Buffer.from(text, "latin1"), { address, charset: "iso-8859-1" }).entries[0]?.title).toBe("Café");
    expect(parseFeed(Buffer.from(`\uFEFF${text}`, "utf16le"), { address }).entries[0]?.title).toBe("Café");
  });

  test.each(["", "Not found", "{", '{"error":"gone"}', "[]", "<opml/>", `<html><body>${rss("")}</body></html>`])(
    "refuses %j",
    (text) => {
      expectRefusal(() => parse(text), "not a feed");
    },
  );
});

describe("identity", () => {
  const first = "<item><guid>g</guid><link>/1</link><title>First</title></item>";

  test("never changes between releases, which would duplicate every stored entry", () => {
    expect(identities(first)).toEqual(["6dbe4b2521b5af5166811724d5533248b1bad41da511dd46dbfc78f2ceaff0a5"]);
  });

  test("survives a second entry with the same guid", () => {
    const [second, again] = identities(`<item><guid>g</guid><link>/2</link></item>${first}`);
    expect([again]).toEqual(identities(first));
    expect(second).not.toBe(again);
  });

  test("survives an edit and a move of the feed", () => {
    const moved = parse(rss(first.replace("First", "Edited"), ""), "https://example.com/feed");
    expect(moved.entries.map(({ identity }) => identity)).toEqual(identities(first));
  });

  test("collapses repeats, and tells entries apart by their text alone", () => {
    const text = (body: string) => `<item><title>Same</title><description>${body}</description></item>`;
    expect(identities(first + first + text("a") + text("b") + text("a"))).toHaveLength(3);
  });
});

describe("text", () => {
  test.each([
    ["<![CDATA[<h1>Head</h1><p><a href='/x'>link</a><img alt='pic' src='p'></p>]]>", "Head\n\nlink"],
    ["<![CDATA[<ul><li>a</li><li>b</li></ul><table><tr><td>1</td><td>2</td></tr></table>]]>", "a\nb\n\n1 2"],
    ["<p>raw<br>HTML</p><p>too", "raw\nHTML\n\ntoo"],
    ["One\r\n\r\n\r\nTwo &amp;amp; 1 < 2", "One\n\nTwo & 1 < 2"],
    ["a\0b", "ab"],
    ["\x1b[32mpassed\x1b[0m", "passed"],
  ])("description %j", (description, text) => {
    expect(item(`<description>${description}</description>`)).toMatchObject({ summary: text, content: text });
  });

  test.each([
    ["Vec&lt;T&gt; explained", "Vec<T> explained"],
    ["&lt;em&gt;Big&lt;/em&gt;\n  news", "Big news"],
    ["It&amp;#8217;s I <3 R&D", "It’s I <3 R&D"],
  ])("title %j", (title, text) => {
    expect(item(`<title>${title}</title>`)?.title).toBe(text);
  });

  test("holds no NUL or lone surrogate", () => {
    expect(titles(json([{ id: 1, title: "a\0b\ud800" }]))).toEqual(["ab\uFFFD"]);
  });

  test("is not cut, however many tags are left open", () => {
    const content = item(`<description><![CDATA[${"<b>word ".repeat(20_000)}]]></description>`)?.content;
    expect(content?.split(/\s+/)).toEqual(Array(20_000).fill("word"));
  });
});

describe("links", () => {
  const relative = "<item><title>One</title><link>a</link></item>";

  test.each([
    [rss(relative).replace("<channel>", '<channel xml:base="https://example.com/b/">'), "https://example.com/b/a"],
    [rss(relative.replace("<item>", '<item xml:base="2024/">')), "https://example.org/site/2024/a"],
    [rss(relative, ""), "https://feeds.example.net/news/a"],
    [rss("<item><link>/?a=1&copy=2&amp;b=3</link></item>"), "https://example.org/?a=1&copy=2&b=3"],
    [rss("<item><guid>https://example.org/p</guid></item>"), "https://example.org/p"],
    [rss("<item><title>One</title><guid>17</guid></item>"), null],
    [rss("<item><title>One</title><link>javascript:alert(1)</link></item>"), null],
  ])("%s", (text, url) => {
    expect(parse(text).entries[0]?.url).toBe(url);
  });

  test.each([
    ["https://example.com/b/index.html", "a", "https://example.com/b/a"],
    ["https://example.com", "a", "https://example.com/a"],
    ["//example.com/b/", "/a", "https://example.com/a"],
    ["../2024/", "a", "https://feeds.example.net/2024/a"],
    ["page?x=1", "?y=2", "https://feeds.example.net/news/page?y=2"],
    ["page?x=1", "#a", "https://feeds.example.net/news/page?x=1#a"],
    ["https://example.com/b/", "https://example.org/a", "https://example.org/a"],
  ])("with their own base %s: %s", (base, link, url) => {
    const feeds = [
      atom(`<entry><link xml:base="${base}" href="${link}"/></entry>`),
      rss(`<item><link xml:base="${base}">${link}</link></item>`, ""),
    ];
    expect(feeds.map((text) => parse(text).entries[0]?.url)).toEqual([url, url]);
  });

  test("never show a file's address", () => {
    expect(parse(rss(relative, "<link>.</link>"), "file:///feeds/news.xml")).toMatchObject({
      siteUrl: null,
      entries: [{ url: null }],
    });
  });
});

describe.each(["UTC", "America/New_York", "Pacific/Auckland"])("dates on a machine in %s", (zone) => {
  afterEach(() => vi.unstubAllEnvs());

  test.each([
    ["2024-03-10 02:30:00", "2024-03-10T02:30:00.000Z"],
    ["Sun, 10 Mar 2024 02:30:00 EST", "2024-03-10T07:30:00.000Z"],
    ["Tue, 02 Jul 24 12:00:00 CET", "2024-07-02T11:00:00.000Z"],
    ["Tue, 02 Jul 2024 12:00:00 -05:00", "2024-07-02T17:00:00.000Z"],
    ["2024-01-15T09:00:00.123456-05:00", "2024-01-15T14:00:00.123Z"],
    ["July 2, 2024 3:04 PM", "2024-07-02T15:04:00.000Z"],
    ["25.12.2024", "2024-12-25T00:00:00.000Z"],
    ["01/02/2024", null],
    ["31 Feb 2024 12:00 GMT", null],
    ["0001-01-01T00:00:00Z", null],
    ["9999-12-31T23:00:00-05:00", null],
    ["last week", null],
  ])("%s", (date, instant) => {
    vi.stubEnv("TZ", zone);
    expect(item(`<title>One</title><pubDate>${date}</pubDate>`)?.publishedAt).toBe(instant);
  });
});

describe("one bad entry", () => {
  test.each([
    "<item><title>Bad</title><description>never closed</item>",
    "<item><title>Bad</title></b></item>",
    "<item><title>Bad</title>",
    "<item><title>Bad</title><constructor/><__proto__/><length>4000000000</length></item>",
    `<item><title>Bad</title><description>${"line<br>".repeat(200)}</description></item>`,
  ])("does not stop the rest: %#", (bad) => {
    expect(titles(rss(`${bad}<item/><item><title>Good</title></item>`))).toEqual(["Bad", "Good"]);
  });

  describe.each(["<![CDATA[", "<!--"])("with an unclosed %s", (opener) => {
    const bad = `<item><description>${opener}Bad</description><link>/1</link></item>`;

    test.each(["Good", "<![CDATA[Good]]><!-- note -->"])("keeps its fields, and the entry %j", (good) => {
      expect(parse(rss(`${bad}<item><description>${good}</description></item>`)).entries).toMatchObject([
        { content: "Bad", url: "https://example.org/1" },
        { content: "Good" },
      ]);
    });

    test("can be every entry", () => {
      const items = Array.from({ length: 5000 }, (_, id) => bad.replace("/1", `/${id}`));
      expect(parse(rss(items.join(""))).entries).toHaveLength(5000);
    });
  });

  test("is not seen in a closed section that quotes entries", () => {
    const quoted = "<item>a</item><item><![CDATA[b]]></item>";
    const title = `<title><![CDATA[${quoted.replace("]]>", "]]]]><![CDATA[>")}]]></title>`;
    expect(titles(atom(`<!-- <entry><title>Old</title></entry> --><entry>${title}</entry>`))).toEqual([quoted]);
  });

  test("does not stop the rest in JSON", () => {
    expect(titles(json([null, 7, { title: "Odd", tags: { length: 4e9 } }, { title: "Good" }]))).toEqual([
      "Odd",
      "Good",
    ]);
  });

  test("is left out when the feed ends in the middle of it", () => {
    expect(titles("<rss><channel><item><title>Whole</title></item><item><title>Ha")).toEqual(["Whole"]);
  });
});

describe("limits", () => {
  test("10 MiB", () => {
    expect(parse(rss("").padEnd(MAX_FEED_BYTES)).title).toBe("News");
    expectRefusal(() => parse(rss("").padEnd(MAX_FEED_BYTES + 1)), "10 MiB");
  });

  test.each([
    ["XML", (names: string[]) => rss(names.map((name) => `<item><title>${name}</title></item>`).join(""))],
    ["JSON", (names: string[]) => json(names.map((title) => ({ title })))],
  ])("5,000 entries in %s", (_, feedOf) => {
    const names = Array.from({ length: 5000 }, (_, index) => `Entry ${index}`);
    expect(titles(feedOf(names))).toEqual(names);
    expectRefusal(() => parse(feedOf([...names, "One more"])), "5,000 entries");
  });

  test.each([
    ["XML", (depth: number) => rss("<a>".repeat(depth - 2) + "</a>".repeat(depth - 2))],
    ["JSON", (depth: number) => json([]).replace("[]", "[".repeat(depth - 1) + "]".repeat(depth - 1))],
  ])("nesting of 128 in %s", (_, feedOf) => {
    expect(parse(feedOf(128)).title).toBe("News");
    expectRefusal(() => parse(feedOf(129)), "nesting");
    expectRefusal(() => parse(feedOf(100_000)), "nesting");
  });

  test("one entry may fill the feed", () => {
    const text = "’".padEnd(MAX_FEED_BYTES - 1000, "a");
    expect(item(`<description><![CDATA[${text}]]></description>`)?.content.length).toBe(text.length);
  });

  test("no entity definitions, though an entry may quote one", () => {
    expectRefusal(() => parse(`<!DOCTYPE rss [<!ENTITY a "b">]>${rss("<item><title>&a;</title></item>")}`), "entity");
    expect(item('<title><![CDATA[<!ENTITY a "b">]]></title>')?.title).toBe('<!ENTITY a "b">');
  });
});
