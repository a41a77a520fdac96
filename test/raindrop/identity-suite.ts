import { describe, expect, test } from "vitest";
import { markEntry } from "../../servers/raindrop/store/marks.js";
import { writeStep } from "../../servers/raindrop/store/write-step.js";
import type { Reader } from "./reader.js";
import { type Post, postsAsRss, type startSite } from "./site.js";

const post = (title: string, link = "/day", more: Partial<Post> = {}): Post => ({ guid: "g", title, link, ...more });
const [morning, evening] = [post("Morning", "/day", { text: "Sun" }), post("Evening", "/day", { text: "Moon" })];
const daily = (day: number, link = `/${day}`) => post("Daily", link, { date: `2024-03-1${day}` });

/** What a feed lists at each refresh, and the entries that it makes. Those of the first refresh are starred. */
const HISTORIES: Record<string, [refreshes: Post[][], entries: string[]]> = {
  "an edited link": [[[post("A", "/1")], [post("A", "/2")], [post("A", "/1")], [post("A", "/3")]], ["★ A /3"]],
  "a link that is added": [[[post("A", "")], [post("A", "/1")]], ["★ A /1"]],
  "a link edited with the title": [
    [[post("Typo", "/1", { text: "🌧".repeat(300) })], [post("A", "/2", { text: "🌧".repeat(300) })]],
    ["★ A /2"],
  ],
  "a link edited with the text": [[[post("A", "/1", { text: "Old" })], [post("A", "/2", { text: "New" })]], ["★ A /2"]],
  "another guid with the same words": [
    [[post("A", "/1")], [post("A", "/2", { guid: "h" })]],
    ["★ A /1", "A /2"],
  ],
  "a guid that a later entry shares": [
    [[post("A", "/1")], [post("A", "/2"), post("A", "/1")]],
    ["★ A /1", "A /2"],
  ],
  "a guid whose first entry has left": [
    [[post("A", "/1")], [post("B", "/2")]],
    ["★ A /1", "B /2"],
  ],
  "a series under one guid and title": [
    [[daily(1)], [daily(2)]],
    ["★ Daily /1", "Daily /2"],
  ],
  "a shared guid with one text for all": [
    [[post("A", "/1", { text: "More" }), post("B", "/2", { text: "More" })], [post("C", "/3", { text: "More" })]],
    ["★ A /1", "★ B /2", "C /3"],
  ],
  "an edited link under a shared guid": [
    [
      [post("A", "/1"), post("B", "/2")],
      [post("C", "/4"), post("A", "/3"), post("B", "/2")],
    ],
    ["★ A /3", "★ B /2", "C /4"],
  ],
  "a true repeat": [[[morning, morning], [morning]], ["★ Morning /day"]],
  "a twin that comes later, and first": [
    [[morning], [evening, morning], [morning, evening], [evening]],
    ["★ Morning /day", "Evening /day"],
  ],
  "a twin that comes as the other is edited": [
    [[morning], [evening, { ...morning, title: "Dawn" }]],
    ["★ Dawn /day", "Evening /day"],
  ],
  "twins that are both edited": [
    [
      [morning, evening],
      [
        { ...evening, text: "Stars" },
        { ...morning, title: "Dawn" },
      ],
    ],
    ["★ Dawn /day", "★ Evening /day"],
  ],
  "a twin whose title is added to": [
    [
      [post("A"), post("B")],
      [post("A (updated)"), post("B")],
    ],
    ["★ A (updated) /day", "★ B /day"],
  ],
  "a twin that takes another's place": [
    [
      [post("A"), post("B")],
      [post("C"), post("A")],
    ],
    ["★ A /day", "★ B /day", "C /day"],
  ],
  "a twin that gets its own link": [
    [
      [morning, evening],
      [{ ...morning, link: "/1" }, evening],
    ],
    ["★ Morning /1", "★ Evening /day"],
  ],
  "twins with no guid": [
    [[{ ...morning, guid: "" }], [evening, morning].map((one) => ({ ...one, guid: "" }))],
    ["★ Morning /day", "Evening /day"],
  ],
};

export function identitySuite(given: () => [Reader, Reader, Awaited<ReturnType<typeof startSite>>]) {
  describe("identity", () => {
    test.each(Object.entries(HISTORIES))("%s", async (_, [refreshes, expected]) => {
      const [reader, replica, site] = given();
      for (const posts of refreshes) {
        site.pages.news = postsAsRss(posts);
        await Promise.all([reader, replica].map((one) => one.subscribe("ann", site.url("news"))));
        for (const { entryId } of posts === refreshes[0] ? await reader.entries("ann") : []) {
          await writeStep(reader.context, (db) => markEntry(db, "ann", entryId, { isStarred: true }));
        }
      }
      const entries = await reader.entries("ann");
      const shown = entries.map(
        ({ isStarred, title, url }) => `${isStarred ? "★ " : ""}${title} ${new URL(url).pathname}`,
      );
      expect(shown.sort()).toEqual(expected.toSorted());
      expect(await reader.feeds("ann")).toMatchObject([{ unreadCount: expected.length }]);
    });
  });
}
