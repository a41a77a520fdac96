import { describe, expect, test } from "vitest";
import { changeAddress } from "../../servers/raindrop/refresh/change-address.js";
import { markEntry } from "../../servers/raindrop/store/marks.js";
import { refile, type Subscription, unsubscribe } from "../../servers/raindrop/store/subscriptions.js";
import { writeStep } from "../../servers/raindrop/store/write-step.js";
import type { Reader } from "./reader.js";
import { postsAsRss, type startSite } from "./site.js";

type Site = Awaited<ReturnType<typeof startSite>>;

/** Each post is a letter. A site that moves gives them other guids and links. */
const feedOf = (letters: string, host = "old.example") =>
  postsAsRss(
    [...letters].map((title) => {
      const link = `https://${host}/${title}`;
      return {
        guid: link,
        link,
        title,
        text: `About ${title}${title}`,
        date: `2024-03-${title.charCodeAt(0) - 87}T00:00:00Z`,
      };
    }),
  );

/** Correcting a feed's address, on every database. */
export function addressSuite(current: () => [Reader, Site]) {
  const shown = async (account: string, filters = {}) => {
    const entries = await current()[0].entries(account, filters);
    return entries
      .map(({ title, isRead, isStarred }) => title + (isRead ? "-" : "") + (isStarred ? "*" : ""))
      .join(" ");
  };
  const move = async (path: string) => {
    const [reader, site] = current();
    return changeAddress(reader.context, "ann", (await reader.feeds("ann"))[0] as Subscription, site.url(path));
  };
  /** Ann has read b and starred a. The new address no longer lists a, and has d. */
  async function start(host?: string) {
    const [reader, site] = current();
    Object.assign(site.pages, { old: feedOf("cba"), new: feedOf("dcb", host) });
    const feedId = await reader.subscribe("ann", site.url("old"));
    const before = await reader.entries("ann");
    await writeStep(reader.context, async (db) => {
      await markEntry(db, "ann", before[1].entryId, { isRead: true });
      await markEntry(db, "ann", before[2].entryId, { isStarred: true });
      await refile(db, "ann", feedId, { name: "Mine", folder: ["News"] });
    });
    return { reader, site, feedId, before };
  }

  describe("correcting an address", () => {
    describe.each(["old.example", "new.example"])("where the links are on %s", (host) => {
      test.each([[[]], [["old"]], [["new"]]])(
        "keeps entries and marks, and leaves those who follow %j alone",
        async (paths) => {
          const { reader, site, feedId, before } = await start(host);
          for (const path of paths) await reader.subscribe("bob", site.url(path));
          const bob = await reader.entries("bob");
          const moved = await move("new");
          await reader.tick(31);

          expect(await shown("ann", { feedId: moved })).toBe("d c b- a*");
          expect(await shown("ann", { query: "about aa" })).toBe("a*");
          expect(await reader.feeds("ann")).toMatchObject([
            { address: site.url("new"), title: "Mine", folder: ["News"], unreadCount: 3 },
          ]);
          expect(await reader.entries("bob")).toEqual(bob);
          expect((await reader.feeds("bob")).map(({ address }) => address)).toEqual(paths.map(site.url));
          if (paths.length === 0) {
            const ids = (entries: { entryId: string }[]) => entries.map(({ entryId }) => entryId);
            expect([moved, ids(await reader.entries("ann")).slice(1)]).toEqual([feedId, ids(before)]);
          }

          await reader.subscribe("cy", site.url("new"));
          expect(await shown("cy"), "nothing of the old address").toBe("d c b");
          await move("old");
          expect(await shown("ann")).toBe("d c b- a*");
          for (const account of ["ann", "bob", "cy"]) {
            for (const feed of await reader.feeds(account)) await unsubscribe(reader.context, account, feed.feedId);
          }
          expect(await reader.db.selectFrom("entries").select("id").execute()).toEqual([]);
        },
      );
    });

    test("changes nothing if the address fails, or is that of another of the account's feeds", async () => {
      const { reader, site } = await start();
      const feeds = await reader.feeds("ann");
      await expect(move("missing")).rejects.toThrow("404");
      expect([await reader.feeds("ann"), await shown("ann")]).toEqual([feeds, "c b- a*"]);
      await reader.subscribe("ann", site.url("new"));
      await expect(move("new")).rejects.toThrow("Another of your feeds");
    });

    test("takes nothing from a fetch of the old address that ends later", async () => {
      const { reader, site } = await start();
      site.pages.old = async (_, response) => {
        await move("new");
        response.writeHead(200, { etag: '"old"' }).end(feedOf("e"));
      };
      await reader.tick(31);
      expect(await shown("ann")).toBe("d c b- a*");
      expect(await reader.db.selectFrom("feeds").select("etag").execute()).toEqual([{ etag: null }]);
    });
  });
}
