import { describe, expect, test } from "vitest";
import { parseDate } from "../../servers/raindrop/feed/parse-date.js";
import { parseFeed } from "../../servers/raindrop/feed/parse-feed.js";
import { readOpml } from "../../servers/raindrop/opml/read-opml.js";
import { item, opml, rss } from "./site.js";

const titles = (text: string, encoding: BufferEncoding = "utf8") =>
  Array.from(parseFeed(Buffer.from(text, encoding), { address: "https://example.org/" }).entries, ({ title }) => title);
const declared = (encoding: string) => `<?xml version="1.0" encoding="${encoding}"?>`;
const cafe = (body = "") => rss("News", item("1", `<title>Café</title><description><![CDATA[${body}]]></description>`));

test.each([
  ["Tue, 02 Jul 2024 10:00:00 America/Los_Angeles", "2024-07-02T17:00"],
  ["Sun, 10 Mar 2024 03:30:00 America/Los_Angeles", "2024-03-10T10:30"],
  ["Sun, 10 Mar 2024 01:30:00 US/Pacific", "2024-03-10T09:30"],
  ["2024-03-05 10:00:00 Asia/Kolkata", "2024-03-05T04:30"],
  ["5 Mar 2024 10:00 America/Argentina/Buenos_Aires", "2024-03-05T13:00"],
  ["5 Mar 2024 10:00 Etc/GMT+5", "2024-03-05T15:00"],
  ["2024-03-05T10:00:00[Europe/Paris]", "2024-03-05T09:00"],
  ["2024-10-27T02:30:00+02:00[Europe/Paris]", "2024-10-27T00:30"],
  ["Tue, 05 Mar 2024 10:00:00 Pacific Standard Time", "2024-03-05T18:00"],
  ["July 2, 2024 10:00 AM Eastern Time", "2024-07-02T14:00"],
  ["Tue Mar 05 2024 10:00:00 GMT+0100 (Central European Standard Time)", "2024-03-05T09:00"],
  ["Tue, 05 Mar 2024 10:00:00 JST", "2024-03-05T01:00"],
  ["Tue, 05 Mar 2024 10:00:00 Middle/Earth", "2024-03-05T10:00"],
  ["Di, 01 Okt 2024 10:00:00 MESZ", "2024-10-01T08:00"],
  ["Dienstag, 5. März 2024 um 10:00 Uhr Europe/Berlin", "2024-03-05T09:00"],
  ["5. August 2024 um 10:00 Uhr", "2024-08-05T10:00"],
  ["5 de mar. de 2024, 10:00", "2024-03-05T10:00"],
  ["10:00, 5. Dezember 2024", "2024-12-05T10:00"],
  ["5 September 2024 3 PM", "2024-09-05T15:00"],
  ["March 1st, 2024 at 10:00", "2024-03-01T10:00"],
  ["05 Mrz 24 10:00 +0100", "2024-03-05T09:00"],
  ["mar., 06 févr. 2024 10:00:00 +0100", "2024-02-06T09:00"],
  ["1er aout 2024 à 10h30", "2024-08-01T10:30"],
  ["mar, 02 abr 2024 10:00:00 -0300", "2024-04-02T13:00"],
  ["mar, 02 apr 2024 10:00:00 +0200", "2024-04-02T08:00"],
  ["5 de diciembre de 2024", "2024-12-05T00:00"],
  ["Ter, 01 Out 2024 10:00:00 GMT", "2024-10-01T10:00"],
  ["maart 5, 2024", "2024-03-05T00:00"],
  ["Вт, 05 марта 2024 г. 10:00:00 +0300", "2024-03-05T07:00"],
  ["2024. március 5. 10:00", "2024-03-05T10:00"],
  ["2024年3月5日 下午3:00", "2024-03-05T15:00"],
  ["周二, 05 3月 2024 10:00:00 +0800", "2024-03-05T02:00"],
  ["wt., 05 lis 2024 10:00:00 +0100", "2024-11-05T09:00"],
  ["sub, 05 lis 2024 10:00:00 +0200", "2024-10-05T08:00"],
  ["05 lis 2024 10:00:00 +0100", null],
  ["31 février 2024", null],
  ["2024年13月5日", null],
  ["5 things 2024", null],
])("the date %s", (text, time) => {
  expect(parseDate(text)).toBe(time && `${time}:00.000Z`);
});

describe("a title", () => {
  const read = (title: string) => titles(rss("News", item("1", `<title><![CDATA[${title}]]></title>`)))[0];

  test.each([
    "The <img> tag",
    "<br> or <br />?",
    'Is "<br>" dead?',
    "A stray </div> broke it",
    "Between <head> and </head>",
    "Why <p></p> has no height",
  ])("talks about a tag: %s", (title) => expect(read(title)).toBe(title));

  test.each([
    "Big<br>news",
    "<b> Big </b> news",
    'Big <a href="/"> news </a>',
    'Big <img src="a.png"> news',
    "Big <EM>news</em>",
    "Big news<script>track()</script>",
  ])("uses a tag: %s", (title) => expect(read(title)).toBe("Big news"));
});

describe("an encoding", () => {
  test.each([
    '<meta charset="gbk">',
    '<meta http-equiv="Content-Type" content="text/html; charset=gbk">',
    declared("gbk"),
  ])("is not taken from a quoted %s", (quoted) => {
    const json = {
      version: "https://jsonfeed.org/version/1.1",
      items: [{ id: 1, title: "Café", content_html: quoted }],
    };
    expect(titles(cafe(quoted))).toEqual(["Café"]);
    expect(titles(declared("ISO-8859-1") + cafe(quoted), "latin1")).toEqual(["Café"]);
    expect(titles(JSON.stringify(json).replaceAll('\\"', "'"))).toEqual(["Café"]);
    const outlines = opml([["Café", "https://example.org/"]]).replace("<body>", `<!-- --><head>${quoted}</head><body>`);
    expect(readOpml(Buffer.from(outlines)).feeds).toMatchObject([{ title: "Café" }]);
  });

  test("stays as declared when that is wrong", () => {
    expect(titles(declared("ISO-8859-1") + cafe())).toEqual(["CafÃ©"]);
  });

  test("is UTF-16 without a byte order mark", () => {
    expect(titles(declared("UTF-16") + cafe(), "utf16le")).toEqual(["Café"]);
  });
});

describe.each([
  "\n\n",
  "Warning: 1 < 2 & no template\n",
  "<br />\n<b>Deprecated</b>: old call in <b>feed.php</b> on line <b>7</b><br />\n".repeat(100),
  "<font size='1'><table><tr><th>Notice</th></tr></table></font>\n",
])("a server's warning %#", (warning) => {
  test("may come before the declaration, which still counts, or after it", () => {
    expect(titles(warning + declared("ISO-8859-1") + cafe(), "latin1")).toEqual(["Café"]);
    expect(titles(declared("ISO-8859-1") + warning + cafe(), "latin1")).toEqual(["Café"]);
    expect(titles(`${warning}<p>${declared("UTF-8")}${cafe()}`)).toEqual(["Café"]);
    expect(titles(warning + cafe() + warning)).toEqual(["Café"]);
  });

  test("may come before JSON", () => {
    const json = { version: "https://jsonfeed.org/version/1.1", items: [{ id: 1, title: "Café" }] };
    expect(titles(warning + JSON.stringify(json))).toEqual(["Café"]);
  });

  test("makes no feed of a page, and lifts no limit", () => {
    for (const page of ["", `<html><body>${declared("UTF-8")}${cafe()}`, `<div><pre>${cafe()}</pre></div>`]) {
      expect(() => titles(warning + page)).toThrow("not a feed");
    }
    expect(() => titles(`${warning}<!DOCTYPE rss [<!ENTITY a "b">]>${cafe()}`)).toThrow("entity definitions");
  });
});
