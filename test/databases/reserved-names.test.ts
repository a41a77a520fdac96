import { expect, test } from "vitest";
import type { RecordDefinition } from "../../runtime/definition/record.js";
import { library } from "../store/library.js";
import { migrateTo, newSite } from "./upgrading.js";

test.each([
  ["postgres", "xmin"],
  ["mysql", "db_row_id"],
] as const)("%s refuses the field %s by name, and then takes the corrected spec", async (kind, name) => {
  const site = await newSite(kind);
  await expect(migrateTo(await library(`${name}?: integer`), site)).rejects.toThrow(`keeps the column name "${name}"`);
  await migrateTo(await library("least?: integer"), site);
});

test.each(["book_pkey", "book_id_key"])("postgres refuses a record %s beside book by name", async (name) => {
  const server = await library("");
  const records = [...server.records, { ...(server.records[0] as RecordDefinition), name }];
  await expect(migrateTo({ ...server, records }, await newSite("postgres"))).rejects.toThrow(`${name}" to a part of`);
});
