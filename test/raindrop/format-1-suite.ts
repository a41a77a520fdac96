import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { digestOf } from "../../servers/raindrop/store/digest.js";
import { writeStep } from "../../servers/raindrop/store/write-step.js";
import { ROOT } from "../harness/folders.js";
import type { Reader } from "./reader.js";
import { startSite } from "./site.js";

export const FIXTURES = join(ROOT, "test/fixtures/format-1");
const CASES = join(ROOT, "test/cases/feeds");

/** What a refresh puts right, by the title that format 1 gave. */
const MENDED: Record<string, object> = {
  Spring: { url: "https://example.org/1-spring" },
  "When to use in poems": { title: "When to use <br> in poems" },
  "Named zone": { publishedAt: "2024-03-05T18:00:00.000Z" },
  "German month": { publishedAt: "2024-03-05T09:00:00.000Z" },
  [new TextDecoder("windows-1252").decode(Buffer.from("中文标题")).slice(0, 3)]: { title: "中文标题" },
};

interface Call {
  tool: string;
  result: { items: { entryId: string; title: string }[] };
}

/** Refreshes a copy of the store that format 1 made from the case files. `answers` has what its tools said. */
export async function expectEntriesKept(reader: Reader, answers: string) {
  const site = await startSite(
    Object.fromEntries(readdirSync(CASES).map((name) => [name, readFileSync(join(CASES, name))])),
  );
  site.pages["edited-link-1.xml"] = site.pages["edited-link-2.xml"] as Buffer;
  const feeds = await reader.db.selectFrom("feeds").select(["id", "address"]).execute();
  await writeStep(reader.context, async (db) => {
    for (const { id, address: before } of feeds) {
      const address = site.url(new URL(before).pathname.slice(1));
      await db
        .updateTable("feeds")
        .set({ address, addressDigest: digestOf(address) })
        .where("id", "=", id)
        .execute();
    }
  });
  const { calls }: { calls: Call[] } = JSON.parse(readFileSync(join(FIXTURES, answers), "utf8"));
  const [alice = [], bob] = calls.filter(({ tool }) => tool === "list_entries").map(({ result }) => result.items);
  const accounts = [await reader.context.account("alice"), await reader.context.account("bob")] as const;
  expect(await reader.entries(accounts[0])).toEqual(alice);

  const mended = alice.map((entry) => ({ ...entry, ...(MENDED[entry.title] ?? MENDED[entry.title.slice(0, 3)]) }));
  reader.clock.aheadMs = Date.parse("2100-01-02") - Date.now();
  for (const round of [1, 2]) {
    await reader.tick(31);
    expect(site.requests).toHaveLength(round * feeds.length);
    const [added, ...kept] = await reader.entries(accounts[0]);
    expect(added).toMatchObject({ title: "Evening post", isRead: false, isStarred: false });
    expect(kept).toHaveLength(alice.length);
    expect(kept).toEqual(expect.arrayContaining(mended));
    expect(await reader.entries(accounts[1])).toEqual(bob);
    const subscriptions = await reader.feeds(accounts[0]);
    expect(subscriptions.filter(({ error }) => error)).toEqual([]);
    expect(subscriptions.reduce((sum, { unreadCount }) => sum + unreadCount, 0)).toBe(
      kept.filter(({ isRead }) => !isRead).length + 1,
    );
  }
  expect(await reader.entries(accounts[0], { query: "标题" })).toHaveLength(1);
}
