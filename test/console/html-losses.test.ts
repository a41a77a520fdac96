import { expect, it } from "vitest";
import { formattedMarkdown } from "../../runtime/console/records/formatted.js";
import { htmlLosses } from "../../runtime/console/records/html-losses.js";
import type { Schema } from "../../runtime/schema/schema.js";

const SCHEMA: Schema = { type: "object", properties: { body: { type: "string", html: true } } };

it.each([
  ["Mail <help@example.org> today", ["<help@example.org>"]],
  ["<table><tr><td>1</td><td>2</td></tr></table>", ["<table>", "<tr>", "<td>"]],
  ['<a href="javascript:x()" onclick="y()">a</a>', ['href="javascript:x()"', 'onclick="y()"']],
  ['<p style="color: Red; font-size: 9px">a</p><!-- note -->', ['style="font-size: 9px"', "<!-- note -->"]],
  ["if a <b then stop", ["<b then stop"]],
  ['1 < 2 & <B>bold<br><a href="https://example.org/?a=1&b=2">open', undefined],
])("names what cleaning takes from %s", (body, removed) => {
  expect(htmlLosses(SCHEMA, { body }).get("body")?.removed).toEqual(removed);
});

it("formats Markdown, and leaves nothing in it that runs or loads", () => {
  const html = formattedMarkdown(
    "# Day\n**bold** <script>x</script> [a](javascript:x) [b](//other.test) [c](https://example.org) [d](ms-msdt:x)\n\n" +
      "![far](https://other.test/a.png)\n\n|a|\n|-:|\n|1|",
  );
  expect(html).toMatch(/<h1>Day<\/h1>.*<strong>bold<\/strong> &lt;script&gt;.*<img alt="far" \/>.*<td data-style/s);
  expect(html.match(/(href|src)="[^"]*"/g)).toEqual(['href="https://example.org"']);
});
