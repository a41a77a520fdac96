import { v7 as uuid } from "uuid";
import { afterEach, beforeAll, describe, expect, test } from "vitest";
import { refreshDue } from "../../servers/raindrop/refresh/refresh-due.js";
import { redate } from "../../servers/raindrop/store/entry-times.js";
import { markEntry, markFeedRead } from "../../servers/raindrop/store/marks.js";
import { listEntries, readBody, readEntry } from "../../servers/raindrop/store/read-entries.js";
import { firstDue, hurry, lease } from "../../servers/raindrop/store/schedule.js";
import { unsubscribe } from "../../servers/raindrop/store/subscriptions.js";
import { writeStep } from "../../servers/raindrop/store/write-step.js";
import { addressSuite } from "./address-suite.js";
import { identitySuite } from "./identity-suite.js";
import { MINUTE_MS, type Reader } from "./reader.js";
import { item, rss, startSite } from "./site.js";

const dated = (guid: string, day: number, text = "") =>
  item(
    guid,
    `<title>${guid}</title><description>${text}</description><pubDate>2024-03-${10 + day}T00:00:00Z</pubDate>`,
  );
const titles = (entries: { title: string }[]) => entries.map(({ title }) => title);

/** What Raindrop's store must do on every database. `open` gives two readers of one store: replicas, if it has them. */
export function storeSuite(open: () => Promise<[Reader, Reader]>) {
  let reader: Reader;
  let replica: Reader;
  let site: Awaited<ReturnType<typeof startSite>>;
  const mark = (account: string, entryId: string, marks: object) =>
    writeStep(reader.context, (db) => markEntry(db, account, entryId, marks));
  const unread = async (account: string) =>
    (await reader.call("list_subscriptions", {}, account)).items.map(
      (feed: { unreadCount: number }) => feed.unreadCount,
    );
  const publish = (account: string, path: string, page: (typeof site.pages)[string]) => {
    site.pages[path] = page;
    return reader.subscribe(account, site.url(path));
  };

  beforeAll(async () => {
    [[reader, replica], site] = await Promise.all([open(), startSite()]);
  });
  afterEach(async () => {
    await writeStep(reader.context, async (db) => {
      for (const table of ["marks", "subscriptions", "entries", "feeds"] as const) await db.deleteFrom(table).execute();
    });
    site.requests.length = reader.clock.aheadMs = 0;
  });

  identitySuite(() => [reader, replica, site]);
  addressSuite(() => [reader, site]);

  describe("entries", () => {
    test("two accounts share a feed's entries, and not their marks or their names for it", async () => {
      const feedId = await publish("ann", "news", rss("News", dated("b", 2), dated("a", 1)));
      await reader.import("Ann", [["My secret name", site.url("news")]]);
      const [b, a] = await reader.entries("ann");
      await mark("ann", b.entryId, { isRead: true });
      await mark("ann", b.entryId, { isRead: true });
      await mark("ann", a.entryId, { isStarred: true });

      expect(await reader.entries("Ann")).toEqual([b, a]);
      expect(await reader.entries("ann")).toEqual([
        { ...b, isRead: true },
        { ...a, isStarred: true },
      ]);
      expect(await reader.feeds("ann")).toMatchObject([{ feedId, title: "News", unreadCount: 1 }]);
      expect(await reader.feeds("Ann")).toMatchObject([{ feedId, title: "My secret name", unreadCount: 2 }]);
      expect(await mark("bob", a.entryId, { isRead: true })).toBe(false);
      expect(await readEntry(reader.db, "bob", a.entryId)).toBeUndefined();
      expect(await reader.call("get_entry", { entryId: a.entryId }, "bob")).toMatch(/^not_found/);
      expect(await reader.entries("bob", { feedId })).toEqual([]);
    });

    test("a refresh adds what is new, takes edits, and keeps marks, times and what the feed has dropped", async () => {
      await publish("ann", "news", rss("News", item("undated", "<title>Typo</title>"), dated("old", 1)));
      const [undated, old] = await reader.entries("ann");
      expect(Math.abs(Date.parse(undated.publishedAt) - Date.now())).toBeLessThan(MINUTE_MS);
      await mark("ann", undated.entryId, { isRead: true, isStarred: true });

      site.pages.news = rss("Renamed", dated("new", 2), item("undated", "<title>Mended</title>"));
      await reader.tick(31);
      await reader.tick(31);
      expect(await reader.entries("ann")).toMatchObject([
        { ...undated, title: "Mended", isRead: true, isStarred: true },
        { title: "new", isRead: false },
        old,
      ]);
      expect(await reader.feeds("ann")).toMatchObject([{ title: "Renamed", unreadCount: 2 }]);
      expect(await reader.entries("ann", { query: "typo" })).toEqual([]);
      expect(titles(await reader.entries("ann", { query: "MENDED" }))).toEqual(["Mended"]);
    });

    test("entries of one time keep the feed's order over batches and pages, also if two replicas store them", async () => {
      const names = Array.from({ length: 130 }, (_, index) => `entry ${index}`);
      site.pages.news = rss("News", ...names.map((name) => dated(name, 1)));
      await Promise.all([reader.subscribe("ann", site.url("news")), replica.subscribe("ann", site.url("news"))]);
      const entries = await reader.entries("ann");
      expect(titles(entries)).toEqual(names);
      expect(await unread("ann")).toEqual([130]);
      expect((await reader.call("list_entries", {}, "ann")).items).toEqual(entries.slice(0, 20));
      expect(await listEntries(reader.db, "ann", { isRead: 0 }, entries[99], 2)).toMatchObject([
        { title: "entry 100", feedId: entries[0].feedId },
        { title: "entry 101" },
      ]);
    });

    test("an entry that was stored without markup gains it, follows its edits, and stays as it was marked", async () => {
      const post = (html: string) => rss("News", dated("a", 1, `<![CDATA[${html}]]>`));
      await publish("ann", "news", post("<p>Read <em>this</em></p>"));
      await mark("ann", (await reader.entries("ann"))[0].entryId, { isRead: true });
      await writeStep(reader.context, (db) =>
        db.updateTable("entries").set({ markup: null, markupDigest: null }).execute(),
      );
      const before = await reader.entries("ann");
      for (const html of ["<p>Read <em>this</em></p>", "<p>Read <b>this</b></p>"]) {
        await publish("ann", "news", post(html));
        expect(await readBody(reader.db, before[0])).toEqual({ content: "Read this", markup: html });
        expect([await reader.entries("ann"), await unread("ann")]).toEqual([before, [0]]);
      }
    });

    test("an entry that is dated in the future takes the time when it was first seen, also one stored earlier", async () => {
      const feedId = await publish(
        "ann",
        "news",
        rss("News", item("early", "<title>early</title><pubDate>2999-01-01T00:00:00Z</pubDate>")),
      );
      const [early] = await reader.entries("ann");
      site.pages.news = rss("News", item("later"));
      await reader.tick(31);
      expect(titles(await reader.entries("ann"))).toEqual(["later", "early"]);

      await writeStep(reader.context, (db) => redate(db, feedId, early.entryId, "2999-01-01T00:00:00.000Z"));
      await writeStep(reader.context, (db) => db.updateTable("entries").set({ family: null }).execute());
      site.pages.news = rss("Renamed", item("later"));
      await reader.tick(31);
      const entries = await reader.entries("ann");
      expect(titles(entries)).toEqual(["later", "early"]);
      expect(Math.abs(Date.parse(entries[1].publishedAt) - Date.parse(early.publishedAt))).toBeLessThan(MINUTE_MS);
    });

    test("filters hold alone and together", async () => {
      const feedId = await publish("ann", "one", rss("One", dated("d", 4, "Straße 🌧"), dated("b", 2, "明天下午 100%")));
      await publish("ann", "two", rss("Two", dated("c", 3, "STRASSE 🌞"), dated("a", 1)));
      const [d, c] = await reader.entries("ann");
      await mark("ann", d.entryId, { isRead: true, isStarred: true });
      await mark("ann", c.entryId, { isStarred: true });
      for (const [filters, expected] of [
        [{}, "dcba"],
        [{ state: "unread" }, "cba"],
        [{ state: "starred" }, "dc"],
        [{ feedId }, "db"],
        [{ feedId: feedId.toUpperCase() }, ""],
        [{ feedId, state: "unread" }, "b"],
        [{ feedId, state: "starred" }, "d"],
        [{ since: "2024-03-13T02:00:00+02:00" }, "dc"],
        [{ query: "strasse" }, "dc"],
        [{ query: "strasse", state: "unread" }, "c"],
        [{ query: "🌧" }, "d"],
        [{ query: "下午" }, "b"],
        [{ query: "%" }, "b"],
      ] as const) {
        const found = titles(await reader.entries("ann", { ...filters, limit: 1 }));
        expect(found.join(""), JSON.stringify(filters)).toBe(expected);
      }
    });

    test("marking a feed as read leaves what arrived since, and other accounts", async () => {
      const feedId = await publish("ann", "news", rss("News", dated("seen", 2)));
      await reader.subscribe("bob", site.url("news"));
      const shownAt = uuid();
      await publish("ann", "news", rss("News", dated("unseen", 1)));
      await writeStep(reader.context, (db) => markFeedRead(db, "ann", feedId, shownAt));
      expect(titles(await reader.entries("ann", { state: "unread" }))).toEqual(["unseen"]);
      expect([await unread("ann"), await unread("bob")]).toEqual([[1], [2]]);
    });

    test("a feed and its entries go with its last subscriber", async () => {
      const feedId = await publish("ann", "news", rss("News", dated("a", 1)));
      await reader.subscribe("bob", site.url("news"));
      await unsubscribe(reader.context, "ann", feedId);
      await expect(unsubscribe(reader.context, "ann", feedId)).rejects.toMatchObject({ code: "not_found" });
      expect([await reader.entries("ann"), titles(await reader.entries("bob"))]).toEqual([[], ["a"]]);

      site.pages.news = async (_, response) => {
        await unsubscribe(reader.context, "bob", feedId);
        response.end(rss("News", dated("late", 2)));
      };
      await reader.tick(31);
      for (const table of ["feeds", "dropped_feeds", "entries", "marks", "subscriptions"] as const) {
        expect(await reader.db.selectFrom(table).selectAll().execute(), table).toEqual([]);
      }
    });
  });

  test("an account has 1,000 subscriptions at most, also when requests race", async () => {
    const many = (name: string, length: number) =>
      Array.from({ length }, (_, index): [string, string] => ["", site.url(`${name}${index}`)]);
    await reader.import("ann", many("first", 995));
    for (const [, url] of many("last", 8)) site.pages[new URL(url).pathname.slice(1)] = rss("Last");
    const results = await Promise.allSettled(
      many("last", 8).map(([, url], index) => (index % 2 ? reader : replica).subscribe("ann", url)),
    );
    const refused = results.flatMap((result) => (result.status === "rejected" ? result.reason.message : []));
    expect(refused).toEqual(Array(3).fill(expect.stringContaining("at most 1,000 subscriptions")));
    expect(await reader.import("ann", [...many("first", 1), ...many("more", 1)])).toMatchObject({
      added: 0,
      isFull: true,
      skipped: [{ reason: expect.stringContaining("already") }, { reason: expect.stringContaining("1,000") }],
    });
    expect(await reader.feeds("ann")).toHaveLength(1000);
    expect(await reader.db.selectFrom("feeds").select("id").execute()).toHaveLength(1000);
    expect(await reader.import("bob", many("more", 1))).toMatchObject({ added: 1 });
  });

  describe("the schedule", () => {
    const minutesToWait = async () => {
      const [{ dueAt, checkedAt }] = (await reader.feeds("ann")) as [{ dueAt: string; checkedAt: string }];
      return (Date.parse(dueAt) - Date.parse(checkedAt)) / MINUTE_MS;
    };

    test("asks every 30 minutes whether a feed has changed", async () => {
      const validators = { etag: '"v1"', "last-modified": "Tue, 02 Jul 2024 12:00:00 GMT" };
      await publish("ann", "news", ({ headers }, response) => {
        response.writeHead(headers["if-none-match"] ? 304 : 200, validators).end(rss("News", item("a")));
      });
      await reader.tick(29);
      expect(site.requests).toHaveLength(1);
      await reader.tick(2);
      await reader.tick(31);
      const asked = { "if-none-match": validators.etag, "if-modified-since": validators["last-modified"] };
      expect(site.requests.slice(1).map(({ headers }) => headers)).toMatchObject([asked, asked]);
      expect(await reader.feeds("ann")).toMatchObject([{ title: "News", unreadCount: 1, error: null }]);
    });

    test("backs a failing feed off from 5 minutes to 4 hours, until it works", async () => {
      await publish("ann", "news", rss("News", item("a")));
      site.pages.news = (_, response) => response.writeHead(503).end();
      const waits = [];
      for (let failures = 0; failures < 8; failures++) {
        await reader.tick(await minutesToWait());
        waits.push(await minutesToWait());
      }
      expect(waits).toEqual([5, 10, 20, 40, 80, 160, 240, 240]);
      expect(await reader.feeds("ann")).toMatchObject([{ error: expect.stringContaining("503"), unreadCount: 1 }]);

      site.pages.news = rss("News");
      await reader.tick(240);
      expect([await minutesToWait(), await reader.feeds("ann")]).toMatchObject([30, [{ error: null }]]);
      for (const [seconds, minutes] of [
        [3600, 60],
        [1e9, 240],
      ] as const) {
        site.pages.news = (_, response) => response.writeHead(429, { "retry-after": seconds }).end();
        await reader.tick(await minutesToWait());
        expect(await minutesToWait()).toBe(minutes);
      }
    });

    test("has one of two replicas fetch each feed", async () => {
      const paths = Array.from({ length: 20 }, (_, index) => `feed${index}`);
      for (const path of paths) site.pages[path] = rss(path, item(path));
      await reader.import(
        "ann",
        paths.map((path) => ["", site.url(path)]),
      );
      expect(site.requests).toEqual([]);
      await Promise.all([reader.tick(), replica.tick()]);
      expect(site.requests.map(({ url }) => url?.slice(1)).sort()).toEqual(paths.toSorted());
      expect(titles(await reader.feeds("ann"))).toEqual(paths);
    });

    test("takes over the feed of a replica that was killed, and at once that of one that stopped", async () => {
      const stopping = new AbortController();
      site.pages.news = () => stopping.abort();
      await reader.import("ann", [["", site.url("news")]]);
      await expect(refreshDue(reader.context, { signal: stopping.signal })).rejects.toThrow("aborted");
      const feedId = (await firstDue(reader.db, reader.context.now())) as string;
      expect(await reader.feeds("ann")).toMatchObject([{ feedId, error: null }]);

      site.pages.news = rss("News", item("a"));
      await writeStep(replica.context, (db) => lease(db, feedId, reader.context.now()));
      await reader.tick(9);
      expect(await unread("ann")).toEqual([0]);
      await reader.tick(2);
      expect(await unread("ann")).toEqual([1]);
    });

    test("can be hurried by a subscriber, once a minute", async () => {
      const feedId = await publish("ann", "news", rss("News"));
      const hurried = (account: string, id?: string) =>
        writeStep(reader.context, (db) => hurry(db, account, id ? [id] : undefined, reader.context.now()));
      expect(await hurried("ann")).toBe(0);
      await reader.tick(2);
      expect([await hurried("bob", feedId), await hurried("ann", uuid()), await hurried("ann")]).toEqual([0, 0, 1]);
      await reader.tick();
      expect(site.requests).toHaveLength(2);
    });
  });
}
