import fc from "fast-check";
import { type DefaultTreeAdapterTypes, parseFragment } from "parse5";
import { describe, expect, it } from "vitest";
import { cleanHtml, HtmlTooDeep, htmlText } from "../../runtime/text/html.js";

const TAGS = "b strong i em u s span div br p img ul ol li a pre code hr blockquote h1 h2 h3 h4 h5 h6".split(" ");
const ATTRIBUTES: Record<string, string[]> = {
  a: ["href", "title", "target", "rel"],
  img: ["src", "width", "height", "alt", "title"],
};

function isAllowed(tag: string, name: string, value: string): boolean {
  if (!["class", "style", ...(ATTRIBUTES[tag] ?? [])].includes(name)) return false;
  if (name === "style")
    return /^(?:(?:color|background-color|text-align):(?!url)[\w#(),.%/ +-]+(?:;|$))+$/i.test(value);
  if (name !== "href" && name !== "src") return true;
  const base = "gopher://here.test/";
  if (!URL.canParse(value, base)) return true;
  const url = new URL(value, base);
  if (url.protocol === "gopher:") return url.host === "here.test";
  if (url.protocol === "data:") return tag === "img" && /^image\/(?:png|jpeg|gif|webp)[;,]/i.test(url.pathname);
  return ["http:", "https:", "mailto:", "ftp:"].includes(url.protocol);
}

function violations(node: DefaultTreeAdapterTypes.ChildNode): string[] {
  if (node.nodeName === "#text") return [];
  if (!("tagName" in node) || !TAGS.includes(node.tagName)) return [node.nodeName];
  const refused = node.attrs.filter(({ name, value }) => !isAllowed(node.tagName, name, value));
  return [...refused.map(({ name, value }) => `${name}=${value}`), ...node.childNodes.flatMap(violations)];
}

function joined(piece: fc.Arbitrary<string>, maxLength: number): fc.Arbitrary<string> {
  return fc.array(piece, { maxLength, size: "max" }).map((pieces) => pieces.join(""));
}

const tagName = fc.constantFrom(
  ..."a a img img p p li div b ul h1 pre br hr".split(" "),
  ..."script style svg math mi title textarea xmp noscript iframe template table td select option font".split(" "),
);
const value = joined(
  fc.constantFrom(
    ..."javascript: java script: https: data: image/png image/svg+xml ; , / // \\ x color: red url(x) top:0".split(" "),
    ...["\t", " ", "\0", "&#1;", "&colon;", "&quot;", "'", "<!--", "-->", "</title>"],
  ),
  4,
);
const attribute = fc
  .tuple(fc.constantFrom("href", "src", "style", "class", "title", "alt", "onerror", "srcset", "id"), value)
  .map(([name, text]) => ` ${name}="${text}"`);
const tagSoup = joined(
  fc.oneof(
    fc.tuple(tagName, joined(attribute, 3), fc.constantFrom(">", ">", "/>", "")).map((parts) => `<${parts.join("")}`),
    tagName.map((name) => `</${name}>`),
    fc.constantFrom(...'text < > " & &amp; &lt; &#0; &#xD800; &#13; \0 \ud83d \ude00 <!-- --> <![CDATA[ \n'.split(" ")),
  ),
  20,
);

describe("cleanHtml", () => {
  it.each([
    ...TAGS.filter((tag) => !["br", "hr", "img"].includes(tag)).map((tag) => `<${tag} class="x">y</${tag}>`),
    "a<br />b<hr />1 &lt; 2 &amp; 日记 😀",
    '<a href="https://example.test/?a=1&amp;b=2" title="t" target="_blank" rel="noopener">x</a>',
    '<img src="a.png" width="1" height="2" alt="" title="t" />',
    '<p style="color:#f00;background-color:rgba(0, 0, 0, 0.5);text-align:center">x</p>',
  ])("keeps %s", (html) => {
    expect(cleanHtml(html)).toBe(html);
  });

  it.each([
    ["<p onclick='x()' id=a title=t>hi<script>x()</script><style>p{}</style><!-- c --></p>", "<p>hi</p>"],
    ["<table><tr><td>cell</table>", "cell"],
    ['<p style="COLOR: Red !important; position:fixed; background-color:url(x)">x', '<p style="color:Red">x</p>'],
    ['<p style="color:expression(x())">x', "<p>x</p>"],
    ["<p><font><div>x</div></font></p>", "<p></p><div>x</div><p></p>"],
    ["a\0b\ud800c&#0;&#xDC00;", "a\ufffdb\ufffdc\ufffd\ufffd"],
  ])("cleans %j", (html, cleaned) => {
    expect(cleanHtml(html)).toBe(cleaned);
  });

  it.each(["http://h.test", "HTTPS://h.test", "mailto:a@h.test", "ftp://h.test", "/a", "a/b:c", "../a", "#a", "?a"])(
    "keeps the address %s",
    (address) => {
      expect(cleanHtml(`<a href="${address}">x</a>`)).toBe(`<a href="${address}">x</a>`);
    },
  );

  it.each([
    ...["javascript:x()", " JaVa\tScript:x()", "&#1;javascript&colon;x()", "tel:1", "file:///a"],
    ...["//h.test", "\\\\h.test", "/\\h.test", "/\n/h.test"],
    ...["data:text/html,x", "data:image/svg+xml,x", "data:image/pngx,x", "da\tta:text/html,x"],
  ])("drops the address %j", (address) => {
    expect(cleanHtml(`<a href="${address}">x</a><img src="${address}">`)).toBe("<a>x</a><img />");
  });

  it.each(["png", "jpeg", "gif", "webp"])("keeps an inline %s in an image only", (type) => {
    const data = `data:image/${type};base64,AAAA`;
    expect(cleanHtml(`<a href="${data}"><img src="${data}"></a>`)).toBe(`<a><img src="${data}" /></a>`);
  });

  it("leaves a browser only the whitelist, and is stable and storable", () => {
    fc.assert(
      fc.property(tagSoup, (html) => {
        const cleaned = cleanHtml(html);
        expect(parseFragment(cleaned).childNodes.flatMap(violations)).toEqual([]);
        expect(cleanHtml(cleaned)).toBe(cleaned);
        expect(cleaned.isWellFormed() && !cleaned.includes("\0")).toBe(true);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("allows 256 levels and no more", () => {
    expect(cleanHtml("<b>".repeat(256))).toBe("<b>".repeat(256) + "</b>".repeat(256));
    expect(() => cleanHtml("<b>".repeat(257))).toThrow(/more than 256 deep/);
  });

  it.each(["<div>", "<unknown>", "<b><svg></b>"])("refuses a flood of unclosed %s", (tags) => {
    expect(() => cleanHtml(tags.repeat(80_000))).toThrow(HtmlTooDeep);
  });

  it("does not count siblings as depth", () => {
    expect(cleanHtml("<p>a<br><svg></svg>".repeat(1000))).toBe("<p>a<br /></p>".repeat(1000));
  });
});

describe("htmlText", () => {
  it.each([
    ["<p>un<b>believ</b>able</p>", "unbelievable"],
    ["a<br>b<p>c</p>d<ul><li>e<li>f</ul><table><td>g<td>h", "a b c d e f g h"],
    ['<H1>Title</H1><a href="https://h.test" title="t">link</a><img alt="alt">', "Title link"],
    ["&lt;b&gt; &amp;amp; caf&eacute;&nbsp;&#x1F600;", "<b> &amp; café 😀"],
    ["a<script>x('<p>')</script><style>p{}</style><!-- c -->b", "ab"],
    [" a \n\t b ", "a b"],
    ["a <b class='cut", "a"],
    ["a <br /", "a"],
    ["a </b x", "a"],
  ])("reads %j", (html, text) => {
    expect(htmlText(html)).toBe(text);
  });

  it("reads any depth, and wraps nothing", () => {
    expect(htmlText("<div>word".repeat(50_000))).toBe("word ".repeat(50_000).trim());
  });
});
