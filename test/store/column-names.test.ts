import { expect, test } from "vitest";
import { hostOf } from "../harness/host.js";
import { library } from "./library.js";

test("SQLite stores fields with the names that it or another database gives its own columns", async () => {
  const row = { rowid: "r", oid: "o", xmin: "x", db_row_id: "d", seq: "s", text: "t" };
  const fields = Object.keys(row).map((name) => `${name}: string`);
  const tools = "all: { description: L., list: book, order: rowid, filters: { is: { equals: rowid } } }";
  const { call } = await hostOf(await library(fields.join(", "), { tools }));
  const { id } = await call("add", { title: "Emma", ...row });
  expect(await call("get", { id })).toMatchObject(row);
  expect(await call("all", { is: "r" })).toMatchObject({ items: [{ id }] });
  expect(await call("find", { query: "emma" })).toMatchObject({ items: [{ id }] });
});
