import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { KyselyPlugin } from "kysely";
import { describe, expect, test, vi } from "vitest";
import { siteOf } from "../../runtime/definition/site.js";
import { withAccess } from "../../runtime/records/access.js";
import { storedRecords } from "../../runtime/records/stored-records.js";
import { migrate } from "../../runtime/store/migrations/migrate.js";
import { snippet } from "../../runtime/text/snippet.js";
import { hostOf } from "../harness/host.js";
import { library } from "../store/library.js";
import { extended, newSite, STORES } from "./upgrading.js";

const [ROWS, LENGTH] = [8, 500_000];
const BODY = "body?: { type: string, searchable: true, maxLength: 1000000 }";
const tools = "shelf: { description: List., list: book, order: title, filters: { query: { matches: true } } }";
const bodyOf = (at: number) => `${"ab ".repeat(LENGTH / 3)}needle ${at}`;

/** Notes the most characters that one statement gave, and whether others had a turn between two long results. */
function watch() {
  const seen = { most: 0, withoutTurn: 0 };
  let hadTurn = true;
  const plugin: KyselyPlugin = {
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      const size = JSON.stringify(result.rows).length;
      seen.most = Math.max(seen.most, size);
      if (size > LENGTH / 2) {
        if (!hadTurn) seen.withoutTurn++;
        hadTurn = false;
        setImmediate(() => {
          hadTurn = true;
        });
      }
      return result;
    },
  };
  return { seen, plugin };
}

describe.each(STORES)("%s", (kind) => {
  async function filled(server: Parameters<typeof hostOf>[0]) {
    const site = await newSite(kind);
    const { host, call } = await hostOf(server, site);
    for (let at = 0; at < ROWS; at++) await call("add", { title: `t${at}`, body: bodyOf(at) }, "ann");
    await call("add", { title: "u", body: "a light needle" }, "ann");
    const { seen, plugin } = watch();
    const watched = Object.assign(host.recordStore, {
      store: { ...host.store, reader: host.store.reader.withPlugin(plugin) },
    });
    const items = async (tool: string, query: string) => (await call(tool, { query, limit: 50 }, "ann")).items;
    return { site, host, watched, seen, plugin, items };
  }

  test("searches, lists and migrations read long rows one at a time", async () => {
    const { site, host, watched, seen, plugin, items } = await filled(await library(BODY, { tools }));
    const ends = Array.from({ length: ROWS }, (_, at) => ({ snippet: expect.stringMatching(`^….*needle ${at}$`) }));
    expect(await items("find", "NEEDLE")).toMatchObject([{ snippet: "a light needle" }, ...ends.toReversed()]);
    expect(await items("shelf", " 3")).toMatchObject([{ title: "t3" }]);

    const list = async (summaryOnly: boolean, query: string) => {
      const records = storedRecords(watched, (step) => withAccess(watched, "ann", step), { summaryOnly });
      return (await records.list(["book"], { query })).items.map(({ fields }) => fields);
    };
    expect(await list(false, "ab needle")).toContainEqual({ title: "t0", body: bodyOf(0) });
    expect(await list(true, "needle 5")).toEqual([{ title: "t5" }]);
    expect(seen.most).toBeLessThan(2 * LENGTH);
    expect(seen.most).toBeGreaterThan(LENGTH / 2);
    expect(seen.withoutTurn).toBe(0);

    const later = await library(BODY.replace("body?: {", "text?: { renamedFrom: body,"));
    const store = { ...host.store, writer: host.store.writer.withPlugin(plugin) };
    await migrate(store, later, { site: siteOf(later.catalogue, site) });
    expect(seen.most).toBeLessThan(2 * LENGTH);
  });

  test("so does the search of a table without an index", async () => {
    const server = extended(await library(`createdAt?: string, ${BODY}`, { table: "books", tools }), {
      migrations: [
        {
          name: "books",
          up: (db, { key, text }) =>
            db.schema
              .createTable("books")
              .addColumn("id", key)
              .addColumn("createdAt", key)
              .addColumn("title", key)
              .addColumn("body", text)
              .execute(),
        },
      ],
    });
    const { seen, items } = await filled(server);
    expect(await items("shelf", "needle 7")).toMatchObject([{ title: "t7" }]);
    expect(await items("find", "needle")).toHaveLength(ROWS + 1);
    expect(seen.most).toBeLessThan(2 * LENGTH);
  });
});

test("a snippet folds a long text about once, and does not keep it in memory", () => {
  const normalize = vi.spyOn(String.prototype, "normalize");
  expect(snippet([`${"ß".repeat(LENGTH)} Straße ${"x".repeat(LENGTH)}`], "STRASSE")).toMatch(
    /^…ß{30,} Straße x{30,}…$/,
  );
  const folded = normalize.mock.contexts.reduce((sum: number, text) => sum + String(text).length, 0);
  normalize.mockRestore();
  expect(folded).toBeLessThan(1.5 * LENGTH);

  setFlagsFromString("--expose-gc");
  const heap = (): number => runInNewContext("gc")() ?? process.memoryUsage().heapUsed;
  const before = heap();
  const kept = Array.from({ length: 40 }, (_, at) => snippet([bodyOf(at)], "needle"));
  expect(heap() - before).toBeLessThan((kept.length * LENGTH) / 4);
});

test.each([-9, -4, -1, 0, 1])("a snippet finds a match %i characters from where a long text is cut", (offset) => {
  const text = `${"x".repeat(2 ** 14 + offset)}cafe\u0301 😀 cafe`;
  expect(snippet([text], "CAFÉ 😀")).toContain("cafe\u0301 😀");
  expect(snippet([`${text.slice(0, -5)}${"y".repeat(200)}cafe`], "cafe")).toContain("xcafe\u0301");
});
