import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { v7 as uuid } from "uuid";
import { describe, expect, test } from "vitest";
import { digestOf } from "../../servers/raindrop/store/digest.js";
import { addUnread } from "../../servers/raindrop/store/marks.js";
import { writeStep } from "../../servers/raindrop/store/write-step.js";
import { newFolder } from "../harness/folders.js";
import { expectEntriesKept, FIXTURES } from "./format-1-suite.js";
import { openReader } from "./reader.js";
import { type Post, postsAsRss, rss, startSite } from "./site.js";

test("a store of format 1 keeps every entry and mark through a refresh, and doubles none", async () => {
  const data = newFolder();
  cpSync(join(FIXTURES, "raindrop"), data, { recursive: true });
  await expectEntriesKept(await openReader(undefined, data), "raindrop.json");
});

const [reader, site] = await Promise.all([openReader(), startSite()]);

describe("an entry as format 1 stored it", () => {
  type Row = [key: unknown, title: string, url: string | null];

  /** Gives each entry's title and link after a refresh, behind the number of the row that it was. */
  async function refreshed(rows: Row[], page: string | Buffer) {
    const account = uuid();
    site.pages[account] = rss("News");
    const feedId = await reader.subscribe(account, site.url(account));
    const entries = rows.map(([key, title, url]) => ({
      ...{ id: uuid(), feedId, title, url, summary: "", content: "", publishedAt: new Date().toISOString() },
      identity: createHash("sha256").update(JSON.stringify(key)).digest("hex"),
      digest: digestOf(title, "", "", url, null),
    }));
    await writeStep(reader.context, async (db) => {
      await db.insertInto("entries").values(entries).execute();
      await addUnread(db, (row) => row("entries.feedId", "=", feedId));
    });
    site.pages[account] = page;
    await reader.subscribe(account, site.url(account));
    await reader.subscribe(account, site.url(account));
    const shown = (await reader.entries(account)).map(({ entryId, title, url }) =>
      [entries.findIndex(({ id }) => id === entryId) + 1 || "new", title, url && new URL(url).pathname]
        .join(" ")
        .trim(),
    );
    return shown.sort();
  }

  const url = (path: string) => `https://example.org${path}`;
  const row = (title: string, path: string): Row => [{ guid: "g", place: url(path) }, title, url(path)];
  const post = (title: string, path: string, guid = "g"): Post => ({ guid, title, link: url(path) });
  const META = '<!-- --><meta charset="iso-8859-1"/>';

  test("is found by its text or guid, though the encoding was misread", async () => {
    const page = rss("News", META, "<item><title>Café</title></item><item><guid>é</guid><title>Thé</title></item>");
    const rows: Row[] = [
      [["CafÃ©"], "CafÃ©", null],
      [{ guid: "Ã©" }, "ThÃ©", null],
    ];
    expect(await refreshed(rows, page)).toEqual(["1 Café", "2 Thé"]);
  });

  test("stays the twin that it was", async () => {
    const page = postsAsRss([post("Thé", "/1"), post("Café", "/1"), post("Use &lt;br> less", "/1")]);
    expect(await refreshed([row("CafÃ©", "/1")], page.replace("<item>", `${META}<item>`))).toEqual([
      "1 Café /1",
      "new Thé /1",
      "new Use <br> less /1",
    ]);
    expect(await refreshed([row("Use less", "/1")], page)).toEqual(["1 Use <br> less /1", "new Café /1", "new Thé /1"]);
  });

  test("stays doubled if it was, and gets no third copy", async () => {
    const doubled = [row("A", "/1"), row("A", "/2")];
    expect(await refreshed(doubled, postsAsRss([post("A", "/2")]))).toEqual(["1 A /1", "2 A /2"]);
    expect(await refreshed(doubled, postsAsRss([post("A", "/3")]))).toEqual(["1 A /1", "2 A /3"]);
  });

  test("takes an edit of a relative link, and is not taken for another guid's entry", async () => {
    const relative: Row = [{ guid: "g", place: [null, "posts/1"] }, "A", url("/blog/posts/1")];
    expect(await refreshed([relative], postsAsRss([post("A", "/2")]))).toEqual(["1 A /2"]);
    expect(await refreshed([relative], postsAsRss([post("A", "/2", "h")]))).toEqual(["1 A /blog/posts/1", "new A /2"]);
  });
});
