import { describe, expect, test } from "vitest";
import type { Migration } from "../../runtime/definition/extension.js";
import { writeMeta } from "../../runtime/store/meta.js";
import { readStored } from "../../runtime/store/migrations/contents.js";
import { storedRecord } from "../../runtime/store/migrations/shape.js";
import { dropSearchIndex } from "../../runtime/store/search-index.js";
import type { Store } from "../../runtime/store/store.js";
import { hostOf } from "../harness/host.js";
import { library } from "../store/library.js";
import { extended, migrateTo, newSite, rowsOf, STORES, statements } from "./upgrading.js";

const FIELDS = "pages?: integer, shelf?: string, rating?: integer";
/** Renames one field, gives another a new type of column, and adds one that every row gets. */
const CHANGED = `pages?: integer, place?: { type: string, renamedFrom: shelf }, rating?: number,
    lent: { type: boolean, default: false }`;
const TOOLS = `change: { description: Change., update: book }
  by_title: { description: List., list: book, order: title }`;

describe.each(STORES)("%s", (kind) => {
  const trigger = (name: string, event: string, action: string): string[] =>
    kind === "postgres"
      ? [
          `create function ${name}() returns trigger language plpgsql as $$ begin ${action}; return new; end $$`,
          `create trigger ${name} after ${event} on record_book for each row execute function ${name}()`,
        ]
      : [`create trigger ${name} after ${event} on record_book for each row begin ${action}; end`];

  const attach: Migration = {
    name: "attach",
    async up(db, types) {
      await db.schema
        .createTable("loans")
        .addColumn("book", types.shortKey)
        .addForeignKeyConstraint("loans_book", ["book"], "record_book", ["id"], (key) => key.onDelete("cascade"))
        .execute();
      await statements(
        "",
        "create table events (what varchar(20))",
        "create unique index by_pages on record_book (pages)",
        "create view thick as select id, pages from record_book where pages > 400",
        "alter table record_book add column copies integer default 3",
        ...trigger("on_add", "insert", "insert into events values ('it''s new?'); insert into loans values (new.id)"),
        ...trigger("on_change", "update", "insert into events values ('it''s changed?')"),
      ).up(db, types);
    },
  };
  const serverOf = async (fields: string, migrations: Migration[], options = {}) =>
    extended(await library(fields, { tools: TOOLS, ...options }), { migrations });

  async function storeWith(...migrations: Migration[]) {
    const [site, server] = [await newSite(kind), await serverOf(FIELDS, migrations)];
    const { call, stop } = await hostOf(server, site);
    const { id } = await call("add", { title: "Dune", pages: 412, shelf: "top", rating: 4 });
    await stop();
    return { site, server, id };
  }
  const events = async (store: Store) => (await rowsOf(store, "select what from events")).map(({ what }) => what);

  async function expectAttached({ host: { store }, call }: Awaited<ReturnType<typeof hostOf>>, id: string) {
    expect(await events(store)).toEqual(["it's new?"]);
    expect(await rowsOf(store, "select * from loans")).toEqual([{ book: id }]);
    expect(await rowsOf(store, "select * from thick")).toEqual([{ id, pages: 412 }]);
    expect(await rowsOf(store, "select copies from record_book")).toEqual([{ copies: 3 }]);
    expect(await call("add", { title: "Twin", pages: 412 })).toMatch(/^internal/);
    await call("add", { title: "Emma" });
    await call("change", { id, title: "Dune II" });
    expect(await events(store)).toEqual(["it's new?", "it's new?", "it's changed?"]);
  }

  test.each([
    ["an optional field", `${FIELDS}, isbn?: string`],
    ["a change of every row", CHANGED],
  ])("what an extension attached to a table survives %s, and no trigger fires", async (_, fields) => {
    const { site, id } = await storeWith(attach);
    await expectAttached(await hostOf(await serverOf(fields, [attach]), site), id);
  });

  test("it survives a migration that is cut off again and again", async () => {
    const { site, id } = await storeWith(attach);
    const server = await serverOf(CHANGED, [attach]);
    const isCut = (cutAfter: number) =>
      migrateTo(server, site, { cutAfter }).then(
        () => false,
        (error) => expect(error.message).toBe("cut") ?? true,
      );
    // Only MySQL keeps what an interrupted run did. There each run is one statement longer than the last that got nowhere.
    const { host, stop } = await hostOf(await serverOf(FIELDS, [attach]), site);
    const progress = async () => JSON.stringify(await rowsOf(host.store, "select * from tw_meta order by name"));
    let cuts = 0;
    for (let length = 0, before = await progress(); await isCut(length); cuts++) {
      const after = await progress();
      length = after === before ? length + (kind === "mysql" ? 1 : 7) : 0;
      before = after;
    }
    await stop();
    expect(cuts).toBeGreaterThan(5);
    const running = await hostOf(server, site);
    expect(await running.call("get", { id })).toMatchObject({ place: "top", rating: 4, lent: false });
    await expectAttached(running, id);
  }, 180_000);

  test.each([
    ["index by_rating", ["create index by_rating on record_book (pages, rating)"]],
    ["view rated", ["create view rated as select id, rating from record_book"]],
    ["trigger on_rate", trigger("on_rate", "update", "delete from tw_rates where used = new.rating")],
  ])("the %s on a column that goes is named, and a migration can drop it", async (what, texts) => {
    const made = statements("made", ...texts);
    const { site, server, id } = await storeWith(made);
    const [fields, drop] = ["pages?: integer, shelf?: string", ["book.rating"]];
    await expect(migrateTo(await serverOf(fields, [made]), site, { drop })).rejects.toThrow(
      new RegExp(`${what}.*drops`),
    );
    const same = await hostOf(server, site);
    expect(await same.call("get", { id })).toMatchObject({ rating: 4 });
    await same.stop();

    const later = await serverOf(fields, [
      statements("made"),
      { ...statements("gone"), drops: what.split(" ").slice(1) },
    ]);
    await migrateTo(later, site, { drop });
    expect(await (await hostOf(later, site)).call("change", { id, pages: 1 })).toEqual({ id });
    await migrateTo(later, await newSite(kind));
  });

  test("a table that others point at is not dropped, and a field does not take a foreign column", async () => {
    const { site } = await storeWith(attach);
    const without = await serverOf(FIELDS, [attach], { record: "film", tools: "" });
    await expect(migrateTo(without, site, { drop: ["book"] })).rejects.toThrow(/(?=.*view thick)(?=.*loans)/);
    await expect(migrateTo(await serverOf(`${FIELDS}, copies?: integer`, [attach]), site)).rejects.toThrow(
      "column copies",
    );
  });

  test("an index and a trigger follow their record to a new name", async () => {
    const made = statements(
      "made",
      "create table events (what varchar(20))",
      "create unique index by_pages on record_book (pages)",
      ...trigger("on_change", "update", "insert into events values ('changed')"),
    );
    const { site, id } = await storeWith(made);
    const options = { record: "volume", more: "renamedFrom: book,", tools: TOOLS.replaceAll("book", "volume") };
    const { host, call } = await hostOf(await serverOf(CHANGED, [made], options), site);
    expect(await call("add", { title: "Twin", pages: 412 })).toMatch(/^internal/);
    await call("change", { id, pages: 1 });
    expect(await events(host.store)).toEqual(["changed"]);
  });

  test("a copy that an earlier release left half made is taken back", async () => {
    const { site, server, id } = await storeWith();
    const later = await serverOf(CHANGED, []);
    const { host, stop } = await hostOf(server, site);
    await host.store.writer.transaction().execute(async (db) => {
      const making = later.records.map(storedRecord);
      await writeMeta(db, "contents", JSON.stringify({ ...(await readStored(db, host.store.dialect)), making }));
      await dropSearchIndex(db, host.store.dialect, "book");
      await db.schema.alterTable("record_book").renameTo("tw_old_book").execute();
      await db.schema.createTable("record_book").addColumn("id", "integer").execute();
    });
    await stop();
    expect((await (await hostOf(later, site)).call("find", { query: "dune" })).items).toMatchObject([{ id }]);
  });
});
