import { describe, expect, test } from "vitest";
import type { ServerDefinition } from "../../runtime/definition/server.js";
import { assertFits } from "../../runtime/store/fit.js";
import { indexRow } from "../../runtime/store/search-index.js";
import { hostOf } from "../harness/host.js";
import { library } from "../store/library.js";
import { extended, migrateTo, newSite, rowsOf, STORES, statements } from "./upgrading.js";

const pinIf = (condition: string) => `kind?: string, other?: string, pin?: { type: string, secret: ${condition} }`;
const CARD = { kind: "card", other: "door", pin: "s3cret" };
const NESTED = `keys?: { type: "object[]", fields: { pin?: { type: string, secret: true } } }`;

describe.each(STORES)("%s", (kind) => {
  async function storeOf(server: ServerDefinition, book: object, alsoCall?: string) {
    const site = await newSite(kind);
    const { call, stop } = await hostOf(server, site);
    const { id } = await call("add", { title: "Dune", ...book });
    if (alsoCall) expect(await call(alsoCall, { id })).toEqual({ id });
    await stop();
    const get = async (as: ServerDefinition) => {
      const running = await hostOf(as, site);
      return running.call("get", { id }).finally(running.stop);
    };
    return { site, id, get };
  }

  test.each([
    ["is no longer secret", pinIf("true"), "kind?: string, other?: string, pin?: string", CARD, "book.pin"],
    ["gets a condition", pinIf("true"), pinIf("{ field: kind, is: [door] }"), CARD, "book.pin"],
    [
      "gets a narrower one",
      pinIf("{ field: kind, is: [card, door] }"),
      pinIf("{ field: kind, is: [door] }"),
      CARD,
      "book.pin",
    ],
    [
      "tests another field",
      pinIf("{ field: kind, is: [card] }"),
      pinIf("{ field: other, is: [card] }"),
      CARD,
      "book.pin",
    ],
    ["is renamed", pinIf("true"), "code?: { type: string, renamedFrom: pin }", { pin: "s3cret" }, "book.code"],
    ["is in a list", NESTED, NESTED.replace(", secret: true", ""), { keys: [{}, { pin: "s3cret" }] }, "book.keys.pin"],
    ["is in what becomes free-form", NESTED, 'keys?: "object[]"', { keys: [{ pin: "s3cret" }] }, "book.keys.pin"],
  ])("a secret that %s is shown only after --unmask", async (_, was, now, book, name) => {
    const [earlier, later] = [await library(was), await library(now)];
    const { site, get } = await storeOf(earlier, book);
    const refusal = await get(later).catch((error) => error.message);
    expect(refusal).toContain(`migrate --unmask ${name} `);
    expect(refusal).not.toContain("s3cret");
    await expect(migrateTo(later, site, { drop: [name], unmask: ["book"] })).rejects.toThrow(`book,${name}`);
    expect(JSON.stringify(await get(earlier))).toContain("****");
    await migrateTo(later, site, { unmask: [name] });
    expect(JSON.stringify(await get(later))).toContain("s3cret");
  });

  test("a secret in the recycle bin counts, and one command covers it and a loss", async () => {
    const options = { more: "softDelete: true,", tools: "remove: { description: Remove., delete: book }" };
    const { get } = await storeOf(await library(pinIf("true"), options), CARD, "remove");
    await expect(get(await library("kind?: string, pin?: string", options))).rejects.toThrow(
      "migrate --drop book.other --unmask book.pin ",
    );
  });

  test("a change that shows no stored value needs no leave", async () => {
    const { get } = await storeOf(await library(`${pinIf("true")}, unused?: { type: string, secret: true }`), CARD);
    const later = await library(`${pinIf("{ field: kind, is: [card] }")}, unused?: string`);
    expect(await get(later)).toMatchObject({ pin: "****" });
  });

  test("a value that becomes secret leaves the search index", async () => {
    const { site } = await storeOf(await library("pin?: { type: string, searchable: true }"), { pin: "s3cret" });
    const fields = "pin?: { type: string, searchable: true, secret: { field: title, is: [Dune] } }";
    const { host } = await hostOf(await library(fields), site);
    expect(await rowsOf(host.store, "select text from tw_text_book")).toEqual([{ text: "dune" }]);
  });

  test("stored text is cleaned where it becomes HTML", async () => {
    const html = "<b>x</b><script>alert(1)</script>";
    const parts = (rule: string) =>
      `parts: { type: "object[]", fields: { kind: string, text: { type: string, html: { field: kind, is: [${rule}] } } } }`;
    const book = { body: html, parts: ["rich", "plain"].map((kind) => ({ kind, text: html })) };
    const { get } = await storeOf(await library(`body: string, ${parts("none")}`), book);
    expect(await get(await library(`body: { type: string, html: true }, ${parts("rich")}`))).toMatchObject({
      body: "<b>x</b>",
      parts: [{ text: "<b>x</b>" }, { text: html }],
    });
  });

  test("a row that cannot be cleaned is named, and stays", async () => {
    const [earlier, body] = [await library("body: string"), "<div>".repeat(2000)];
    const { id, get } = await storeOf(earlier, { body });
    await expect(get(await library("body: { type: string, html: true }"))).rejects.toThrow(new RegExp(`${id}.*body`));
    expect(await get(earlier)).toMatchObject({ body });
  });

  describe("a `table:` record", () => {
    const migrations = [statements("books", "create table books (id varchar(64) primary key, title text, pin text)")];
    const over = async (fields: string, record = "book") =>
      extended(await library(`createdAt?: string, ${fields}`, { table: "books", record }), {
        migrations: [
          ...migrations,
          { name: "time", up: (db, { key }) => db.schema.alterTable("books").addColumn("createdAt", key).execute() },
        ],
        indexed: [record],
      });

    test("keeps its secrets too, also through a spec without the field and under a new name", async () => {
      const { site, get } = await storeOf(await over("pin?: { type: string, secret: true }"), { pin: "s3cret" });
      await expect(get(await over("pin?: string"))).rejects.toThrow("migrate --unmask book.pin ");
      expect(await get(await over(""))).not.toHaveProperty("pin");
      const renamed = await over("pin?: string", "volume");
      await expect(get(renamed)).rejects.toThrow("migrate --unmask volume.pin ");
      await migrateTo(renamed, site, { unmask: ["volume.pin"] });
      expect(await get(renamed)).toMatchObject({ pin: "s3cret" });
    });

    test("loses a new secret from its index, and its old replica", async () => {
      const site = await newSite(kind);
      const old = await hostOf(await over("pin?: { type: string, searchable: true }"), site);
      const { id } = await old.call("add", { title: "Dune", pin: "S3cret" });
      await old.host.store.writer.transaction().execute((db) => indexRow(db, "book", id, ["Dune", "S3cret"]));
      await migrateTo(await over("pin?: { type: string, secret: true }"), site);
      expect(await rowsOf(old.host.store, "select text from tw_text_book")).toEqual([{ text: "dune" }]);
      await expect(assertFits(old.host)).rejects.toMatchObject({ code: "unavailable" });
    });
  });
});
