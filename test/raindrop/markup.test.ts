import { expect, test } from "vitest";
import { parseFeed } from "../../servers/raindrop/feed/parse-feed.js";
import { item, rss } from "./site.js";

const first = (feed: string) => [...parseFeed(Buffer.from(feed), { address: "https://example.org/feed" }).entries][0];
const post = (html: string, link = "https://example.org/posts/1") =>
  first(rss("News", item("a", `<title>A</title><link>${link}</link><description><![CDATA[${html}]]></description>`)));
const markup = (html: string) => post(html)?.markup?.replaceAll(' target="_blank" rel="noopener noreferrer"', "");

test.each([
  "<p>A <em>b</em> <strong>c</strong><br />1 &lt; 2</p>",
  '<h2>A</h2><ul><li>b</li></ul><ol start="3"><li>c</li></ol>',
  "<blockquote><p>A</p></blockquote><pre><code>b\n\n  c</code></pre>",
  '<table><tr><th colspan="2">A</th></tr><tr><td>b</td><td>c</td></tr></table>',
  '<a href="mailto:help@example.org">A</a>',
])("keeps %s", (html) => {
  expect(markup(html)).toBe(html);
});

test.each([
  [
    '<a href="2">A</a><a href="/b">B</a>',
    '<a href="https://example.org/posts/2">A</a><a href="https://example.org/b">B</a>',
  ],
  ['<a href=" JavaScript:go()">A</a><a href="data:text/html,b">B</a>', "<span>A</span><span>B</span>"],
  ['<p id="main" class="notice" style="color:red" onclick="go()" data-auto>A</p>', "<p>A</p>"],
  [
    '<a class="button" href="/b">A</a><span class="bad">B</span>',
    '<a href="https://example.org/b">A</a><span>B</span>',
  ],
  ["<script>go()</script><style>p{}</style><svg><text>x</text></svg><form><input><button>A</button></form>", "A"],
  [
    '<p>A <img src="b.png" alt="B <i>"> c</p>',
    '<p>A <a href="https://example.org/posts/b.png" class="image">B &lt;i&gt;</a> c</p>',
  ],
  ['<img src="/b.png">', '<a href="https://example.org/b.png" class="image">b.png</a>'],
  [
    '<a href="/c"><img src="b.png" alt="B"> c</a>',
    '<a href="https://example.org/c"><span class="image">B</span> c</a>',
  ],
  ['A<img src="/count" width="1" height="1">', "A<span></span>"],
  ['<iframe src="//video.example/1"></iframe>A', '<a href="https://video.example/1" class="media">video.example</a>A'],
  ["<h1>A</h1><section>b</section></div></main><b>c", "<h2>A</h2><div>b</div><b>c</b>"],
])("cleans %s", (html, expected) => {
  expect(markup(html)).toBe(expected);
});

test("plain text has none, and HTML that is too deep, too long or mostly links keeps only its words", () => {
  expect(post("1 < 2")).toMatchObject({ content: "1 < 2", markup: undefined });
  expect(post(`${"<b>".repeat(200)}A`)).toMatchObject({ content: "A", markup: undefined });
  expect(post(`<p>A</p><!--${"-".repeat(1e6)}-->`)).toMatchObject({ content: "A", markup: undefined });
  expect(post('<a href="b">A</a>'.repeat(50), `https://example.org/${"a".repeat(4000)}/`)?.markup).toBeUndefined();
});

test("Atom's XHTML and its base, and a JSON feed's HTML", () => {
  const content =
    '<content type="xhtml" xml:base="/notes/"><div xmlns="http://www.w3.org/1999/xhtml"><a href="b">1 &lt; 2</a></div></content>';
  const atom = first(
    `<feed xmlns="http://www.w3.org/2005/Atom"><title>A</title><entry><id>a</id>${content}</entry></feed>`,
  );
  expect(atom?.markup).toMatch(/<a href="https:\/\/example.org\/notes\/b"[^>]*>1 &lt; 2<\/a>/);
  const items = [{ id: "a", content_text: "Plain", content_html: "<em>Rich</em>" }];
  const json = first(JSON.stringify({ version: "https://jsonfeed.org/version/1.1", title: "A", items }));
  expect(json).toMatchObject({ content: "Plain", markup: "<em>Rich</em>" });
});

test("the attributes of inline markup do not change the identity of an entry without a guid", () => {
  const entry = (tag: string) => first(rss("News", `<item><description><${tag}>A</a></description></item>`));
  expect(entry('a href="/b?c=&quot;>&amp;d"')?.markup).toContain('href="https://example.org/b?c=%22%3E&amp;d"');
  expect(entry('a href="/b?c=&quot;>&amp;d"')?.identity).toBe(entry("a")?.identity);
});
