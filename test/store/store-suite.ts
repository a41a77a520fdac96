import { randomBytes } from "node:crypto";
import { beforeAll, describe, expect, test } from "vitest";
import type { ServerDefinition } from "../../runtime/definition/server.js";
import { siteOf } from "../../runtime/definition/site.js";
import { openHost } from "../../runtime/host/open-host.js";
import { writeMeta } from "../../runtime/store/meta.js";
import { readStored } from "../../runtime/store/migrations/contents.js";
import { migrate } from "../../runtime/store/migrations/migrate.js";
import { putIndexText } from "../../runtime/store/search-index.js";
import { Work } from "../../runtime/store/work.js";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { library } from "./library.js";

type Running = Awaited<ReturnType<typeof hostOf>>;

const TITLES = [
  "b",
  "B",
  "a ",
  "a",
  "",
  "é",
  "e",
  "Z",
  "😀",
  "😁",
  "～",
  "明天下午开会",
  "100%",
  "a_b",
  "x\\' ?",
  "STRAßE",
];
const byCodePoint = (a: string, b: string) => Buffer.from(a).compare(Buffer.from(b));

/** What every database must answer alike. `newDatabase` gives nothing for the embedded store. */
export function storeSuite(newDatabase: () => Promise<string | undefined>) {
  test("a statement that comes while its transaction is being rolled back is never stored", async () => {
    const { store } = (await hostOf(await library(""), { database: await newDatabase() })).host;
    for (let ticks = 0; ticks < 12; ticks++) {
      const transaction = await store.writer.startTransaction().execute();
      const undoing = transaction.rollback().execute();
      for (let tick = 0; tick < ticks; tick++) await Promise.resolve();
      const late = transaction.insertInto("tw_switches").values({ name: `late ${ticks}`, isOn: 1 });
      await Promise.allSettled([undoing, (async () => late.execute())()]);
    }
    expect(await store.writer.selectFrom("tw_switches").selectAll().execute()).toEqual([]);
  });

  test("a call that ends just as it gets its turn writes nothing", async () => {
    const { store, server } = (await hostOf(await library(""), { database: await newDatabase() })).host;
    const run = store.queries.run.bind(store.queries);
    // A write's first query asks whether the store still fits the spec.
    const queries = Object.create(store.queries, {
      run: { value: (...args: Parameters<typeof run>) => run(...args).finally(() => work.abandon()) },
    });
    const work = new Work({ server, store: { ...store, queries } });
    const writing = work.write((db) => db.insertInto("tw_switches").values({ name: "late", isOn: 1 }).execute());
    await expect(writing).rejects.toThrow("This call has ended");
    expect(await store.writer.selectFrom("tw_switches").selectAll().execute()).toEqual([]);
  });

  const newSite = async () => ({ data: newFolder(), database: await newDatabase() });

  describe("rows", () => {
    let running: Running;
    const titles = async (tool: string, args: object, limit = 3, account?: string) => {
      const found: string[] = [];
      for (let cursor: string | undefined; cursor !== null; ) {
        const page = await running.call(tool, { ...args, limit, cursor }, account);
        found.push(...page.items.map(({ title }: { title: string }) => title));
        cursor = page.nextCursor;
      }
      return found;
    };
    beforeAll(async () => {
      const fields = `order?: integer, price?: number, lent?: boolean, tags?: "string[]", note?: string,
        due?: { type: string, format: date-time }`;
      const tools = `by_title: { description: L., list: book, order: title, filters: { is: { equals: title }, note: { equals: note }, due: { equals: due } } }
  by_due: { description: L., list: book, order: -due, filters: { from: { atLeast: order }, lent: { equals: lent } } }`;
      running = await hostOf(await library(fields, { tools }), await newSite());
      for (const title of TITLES) await running.call("add", { title });
    });

    test("text sorts by code point, and equals only itself", async () => {
      expect(await titles("by_title", {})).toEqual(TITLES.toSorted(byCodePoint));
      for (const is of ["a", "b", "e", "😀", "x\\' ?"]) expect(await titles("by_title", { is })).toEqual([is]);
    });

    test.each([
      ["B", ["a_b", "B", "b"]],
      ["É", ["STRAßE", "e", "é"]],
      ["开会 明天", ["明天下午开会"]],
      ["开会 后天", []],
      ["sse  STR", ["STRAßE"]],
      ["😀", ["😀"]],
      ["开会", ["明天下午开会"]],
      ["下午开会", ["明天下午开会"]],
      ["%", ["100%"]],
      ["_", ["a_b"]],
      ["\\'", ["x\\' ?"]],
      ["strasse", ["STRAßE"]],
      [" ", []],
      ["\u0301", []],
    ])("a search for %s finds just the texts that hold it", async (query, expected) => {
      expect(await titles("find", { query }, 2)).toEqual(expected);
    });

    test("a search with more matches than the index hands over still finds each once, newest first", async () => {
      const written = Array.from({ length: 1200 }, (_, at) => (at < 1050 ? `common ${at}` : "other"));
      for (const title of written) await running.call("add", { title }, "many");
      expect(await titles("find", { query: "common" }, 50, "many")).toEqual(written.slice(0, 1050).reverse());
    });

    test("every type comes back as it went in, to its own account alone", async () => {
      const note = randomBytes(9000).toString("hex");
      const due = "2026-01-01T00:30:00+01:00";
      const book = { title: "t", order: -(2 ** 53 - 1), price: 0.1 + 0.2, lent: false, tags: ["😀"], note, due };
      const { id } = await running.call("add", book, "ann");
      expect(await running.call("get", { id }, "ann")).toMatchObject(book);
      expect((await running.call("by_title", { note }, "ann")).items).toMatchObject([{ id }]);
      for (const other of ["Ann", "ann "]) expect(await running.call("get", { id }, other)).toMatch(/^not_found/);
      expect(await running.call("add", { title: "t", order: 1e19 })).toMatch(/^invalid_arguments/);
    });

    test("times sort as instants, and rows without one come last", async () => {
      const dues = { none: undefined, early: "2026-01-01T03:00:00+05:00", late: "2026-01-01T00:00:00Z" };
      for (const [title, due] of Object.entries(dues)) await running.call("add", { title, due, order: 5, lent: true });
      expect(await titles("by_due", { from: 5, lent: true }, 1)).toEqual(["late", "early", "none"]);
    });
  });

  describe("migrations", () => {
    const start = async (site: object, ...spec: Parameters<typeof library>) => hostOf(await library(...spec), site);
    const withBook = async () => {
      const site = await newSite();
      const { call, stop } = await start(site, "pages?: integer, shelf?: string");
      const { id } = await call("add", { title: "Dune", pages: 412, shelf: "top" });
      await stop();
      return { site, id };
    };

    test("new and renamed fields and records keep their rows, and an older program is then refused", async () => {
      const { site, id } = await withBook();
      const fields = `length?: { type: integer, renamedFrom: pages }, shelf?: { type: string, searchable: true },
        lent: { type: boolean, default: false }`;
      const next = await start(site, fields, { record: "volume", more: "renamedFrom: book,", version: "1.1.0" });
      expect(await next.call("get", { id })).toMatchObject({ title: "Dune", length: 412, shelf: "top", lent: false });
      expect((await next.call("find", { query: "top" })).items).toMatchObject([{ id }]);
      await next.stop();
      await expect(start(site, "pages?: integer, shelf?: string")).rejects.toThrow(/newer program.*restore the backup/);
    });

    test("maps and free-form values move whole", async () => {
      const site = await newSite();
      const fields = "labels?: { values: string }, extra?: object, inner?: { fields: { anything: any } }";
      const book = { title: "t", labels: { env: "prod" }, extra: { a: { b: 1 } }, inner: { anything: [{ c: 2 }] } };
      const first = await start(site, fields);
      const { id } = await first.call("add", book);
      await first.stop();
      expect(await (await start(site, `${fields}, isbn?: string`)).call("get", { id })).toMatchObject(book);
    });

    test("a change that would lose data is refused with the way out, until it is asked for", async () => {
      const { site, id } = await withBook();
      await expect(start(site, "pages?: integer")).rejects.toThrow("migrate --drop book.shelf");
      await expect(start(site, "pages?: integer", { record: "film" })).rejects.toThrow("migrate --drop book ");
      await expect(start(site, "pages?: boolean, shelf?: string")).rejects.toThrow(`${id} does not fit`);
      const same = await start(site, "pages?: integer, shelf?: string");
      expect(await same.call("get", { id })).toMatchObject({ pages: 412, shelf: "top" });
      await same.stop();

      const server = await library("pages?: integer");
      const place = siteOf(server.catalogue, site);
      const host = await openHost(server, place, (store) =>
        migrate(store, server, { site: place, drop: ["book.shelf"] }),
      );
      await host.vault.close();
      expect(await (await hostOf(server, site)).call("get", { id })).toMatchObject({ pages: 412 });
    });

    test("a migration that is cut off at any statement is finished by the next start", async () => {
      const { site, id } = await withBook();
      const cutOff = async (server: ServerDefinition, statements: number) => {
        let left = statements;
        const place = siteOf(server.catalogue, site);
        const plugin = {
          transformQuery: ({ node }: { node: never }) => node,
          transformResult: ({ result }: { result: never }) => (left-- > 0 ? result : Promise.reject(new Error("cut"))),
        };
        const host = await openHost(server, place, (store) =>
          migrate({ ...store, writer: store.writer.withPlugin(plugin) }, server, { site: place }),
        ).catch((error) => void expect(error.message).toBe("cut"));
        await host?.vault.close();
        return !host;
      };
      const server = await library("pages?: integer, shelf?: string, isbn?: string");
      let cuts = 0;
      while (await cutOff(server, cuts)) cuts++;
      expect(cuts).toBeGreaterThan(10);
      const { call } = await hostOf(server, site);
      expect(await call("get", { id })).toMatchObject({ title: "Dune", pages: 412, shelf: "top" });
      expect((await call("find", { query: "dune" })).items).toHaveLength(1);
    });
  });

  test("an index of format 1, which has accents, is searched without them after its migration", async () => {
    const [server, site] = [await library(""), await newSite()];
    const { host, call, stop } = await hostOf(server, site);
    const { id } = await call("add", { title: "Zoë's café" });
    await host.store.writer.transaction().execute(async (db) => {
      await putIndexText(db, "book", id, "zoë's café");
      await writeMeta(db, "contents", JSON.stringify({ ...(await readStored(db, host.store.dialect)), format: 1 }));
    });
    await stop();
    const later = await hostOf(server, site);
    for (const query of ["cafe zoe", "Zoë's café"])
      expect((await later.call("find", { query })).items).toMatchObject([{ id }]);
  });

  test("a put that is refused leaves the row that it would have replaced", async () => {
    const { host, call } = await hostOf(await library("", { more: "unique: [[title]]," }), {
      database: await newDatabase(),
    });
    const { id } = await call("add", { title: "Emma" });
    await call("add", { title: "Persuasion" });
    await host.extensionContext().write(async ({ records }) => {
      const row = await records().read("book", id);
      const putting = records().put({ ...row, fields: { title: "Persuasion" } });
      await expect(putting).rejects.toMatchObject({ code: "conflict" });
    });
    expect(await call("get", { id })).toMatchObject({ title: "Emma" });
  });

  test("a removed account leaves no call waiting", async () => {
    const { host } = await hostOf(await library(""), { database: await newDatabase() });
    const account = await host.accounts.add("ada", "a long password", "all");
    const caller = { name: "ada", account: "ada", role: "all", rateKey: "", cells: new Set<never>() };
    await host.approvals.askInConsole({ caller, tool: "add", input: {}, shown: {}, text: "Add it?" });
    expect(await host.approvals.waiting("ada")).toHaveLength(1);
    await host.accounts.remove(account, async () => {});
    expect(await host.approvals.waiting("ada")).toEqual([]);
  });

  test("a rate window counts racing uses exactly, takes one back, and ends", async () => {
    const { rates } = (await hostOf(await library(""), await newSite())).host;
    const take = (now: number) => rates.take("key", { calls: 5, perMs: 1000 }, now);
    await take(0);
    await rates.giveBack("key");
    const waits = await Promise.all(Array.from({ length: 9 }, () => take(400)));
    expect(waits.toSorted()).toEqual([...Array(4).fill(600), ...Array(5).fill(undefined)]);
    expect(await take(1000)).toBeUndefined();
  });
}
