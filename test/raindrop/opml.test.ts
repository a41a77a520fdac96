import { readFileSync } from "node:fs";
import fc from "fast-check";
import { parseOpml } from "feedsmith";
import { describe, expect, test } from "vitest";
import { FeedError } from "../../servers/raindrop/feed/feed-error.js";
import { MAX_OPML_BYTES } from "../../servers/raindrop/feed/limits.js";
import { type OpmlImport, readOpml } from "../../servers/raindrop/opml/read-opml.js";
import { writeOpml } from "../../servers/raindrop/opml/write-opml.js";

const url = "https://example.org/feed";
const opml = (outlines: string): string => `<opml version="2.0"><body>${outlines}</body></opml>`;
const read = (text: string): OpmlImport => readOpml(Buffer.from(text));
const good = `<outline text="Café" xmlUrl="${url}"/>`;
const onlyGood = { feeds: [{ url, title: "Café" }], skipped: [] };

function expectRefusal(text: string, words: string): void {
  expect(() => read(text)).toThrow(FeedError);
  expect(() => read(text)).toThrow(words);
}

describe("reading", () => {
  test("folders, a duplicate and an address that is not HTTP", () => {
    expect(readOpml(readFileSync(new URL("../cases/feeds/nested.opml", import.meta.url)))).toEqual({
      feeds: [
        { url: "https://example.org/1.xml", title: "Deeply nested", folder: ["News", "Local"] },
        { url: "https://example.org/2.xml", title: "No type and no text" },
        { url: "https://example.org/3.xml", title: "Other letter case" },
      ],
      skipped: [
        { what: "A duplicate (https://example.org/1.xml)", reason: expect.stringContaining("duplicate") },
        { what: "Not a web address (file:///feeds/4.xml)", reason: expect.stringContaining("not an HTTP address") },
      ],
    });
  });

  test.each([
    ["UTF-8 after blank lines", Buffer.from(`\uFEFF\r\n\r\n<?xml version="1.0"?>${opml(good)}`)],
    ["UTF-16", Buffer.from(`\uFEFF${opml(good)}`, "utf16le")],
    ["Latin-1", Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${opml(good)}`, "latin1")],
  ])("%s", (_, bytes) => {
    expect(readOpml(bytes)).toEqual(onlyGood);
  });

  test.each([
    ['text="R&D: 1 < 2 > 0"', "R&D: 1 < 2 > 0"],
    ["text='Caf&eacute; &#x1F600;\n &amp;amp;'", "Café 😀 &amp;"],
    ['text=" " title="Second choice"', "Second choice"],
    [`text="${"😀".repeat(600)}"`, "😀".repeat(512)],
    ["", undefined],
  ])("title %#", (attributes, title) => {
    expect(read(opml(`<outline ${attributes} xmlUrl="${url}"/>`)).feeds).toEqual([{ url, title }]);
  });

  test("no-break spaces between attributes", () => {
    expect(read(opml(good.replaceAll(" ", "\u00A0")))).toEqual(onlyGood);
  });

  test("a bare ampersand in an address", () => {
    expect(read(opml(`<outline xmlUrl=" ${url}?a=1&copy=2&amp;b=3 "/>`)).feeds).toEqual([
      { url: `${url}?a=1&copy=2&b=3` },
    ]);
  });

  test.each(["<outline>", "</outline>", "1 < 2", `<!-- <outline xmlUrl="${url}/old"/> -->`])(
    "%j does not stop the rest",
    (untidy) => {
      expect(read(opml(untidy + good))).toEqual(onlyGood);
    },
  );

  test.each([`<opml><body>${good}<outline xmlUrl="https://exa`, opml(`${good}<!-- <outline/>`)])(
    "reports that %j ends early",
    (text) => {
      expect(read(text)).toMatchObject({ feeds: onlyGood.feeds, skipped: [{ what: "The end of the file" }] });
    },
  );

  test("a folder is a named outline that is no feed, closed or not, down to 8 deep", () => {
    const folderIn = (around: string) => read(opml(around + good)).feeds.at(-1)?.folder;
    expect(folderIn('<outline title="R&amp;D / lab"><outline>')).toEqual(["R&D / lab"]);
    expect(folderIn(`<outline text="A feed" xmlUrl="${url}/other">`)).toBeUndefined();
    expect(folderIn('<outline text="A">'.repeat(20))).toEqual(Array(8).fill("A"));
  });

  test("reports a feed with no address, and no secret", () => {
    const secret = "ftp://ann:s3cret@example.org/a?key=s3cret";
    const { skipped } = read(opml(`<outline type="rss" text="Lost"/><outline text="${secret}" xmlUrl="${secret}"/>`));
    expect(skipped).toMatchObject([
      { what: "Lost", reason: expect.stringContaining("no address") },
      { what: "ftp://example.org/a" },
    ]);
  });

  test.each(["", url, "{}", "<rss/>", `<html>${opml(good)}</html>`])("refuses %j", (text) => {
    expectRefusal(text, "not an OPML file");
  });
});

describe("limits", () => {
  test("10 MiB", () => {
    expect(read(opml(good).padEnd(MAX_OPML_BYTES - 1))).toEqual(onlyGood);
    expectRefusal(opml(good).padEnd(MAX_OPML_BYTES), "10 MiB");
  });

  test("10,000 outlines, folders included", () => {
    expect(read(opml("<outline/>".repeat(9999) + good))).toEqual(onlyGood);
    expectRefusal(opml("<outline/>".repeat(10_000) + good), "10,000 outlines");
  });

  test("nesting of 128", () => {
    const nested = (depth: number) => opml("<outline>".repeat(depth - 3) + good + "</outline>".repeat(depth - 3));
    expect(read(nested(128))).toEqual(onlyGood);
    expectRefusal(nested(129), "nesting");
  });

  test.each(['<!ENTITY a "b">', '<!ELEMENT opml ANY><!ENTITY a "b">'])("no entity definitions: %s", (subset) => {
    expectRefusal(`<!DOCTYPE opml [${subset}]>${opml(good)}`, "entity");
  });
});

describe("writing", () => {
  test("another reader gets the title and both addresses", () => {
    expect(parseOpml(writeOpml("Ann's <feeds>", [{ url, title: "News", siteUrl: "https://example.org/" }]))).toEqual({
      head: { title: "Ann's <feeds>" },
      body: { outlines: [{ type: "rss", text: "News", title: "News", xmlUrl: url, htmlUrl: "https://example.org/" }] },
    });
  });

  test("awkward text comes back unchanged", () => {
    const pieces = [
      '"',
      "'",
      "<b>",
      "&",
      "&amp;",
      "&apos;",
      "]]>",
      "<![CDATA[",
      "<!--",
      "<!ENTITY",
      "😀",
      "a b",
      "true",
      "$&",
    ];
    const text = fc.string({ unit: fc.constantFrom(...pieces), minLength: 1 });
    fc.assert(
      fc.property(text, (title) => {
        const feeds = [
          { url: "https://ann:p%40ss@example.org/it's?a=1&copy=2&amp;b", title, folder: [title, "Inner"] },
        ];
        expect(read(writeOpml(title, feeds))).toEqual({ feeds, skipped: [] });
      }),
    );
  });

  test("leaves out what XML cannot hold", () => {
    expect(writeOpml("Feeds", [{ url, title: "a\0\uFFFF\nb\ud800" }])).toContain('text="a b\uFFFD"');
  });

  test("a feed with no title goes by its address", () => {
    const opml = writeOpml("Feeds", [{ url, title: "", siteUrl: null }]);
    expect(opml).toContain(`text="${url}"`);
    expect(read(opml).feeds).toEqual([{ url }]);
  });

  test("no subscriptions", () => {
    expect(read(writeOpml("", []))).toEqual({ feeds: [], skipped: [] });
  });
});
