import { readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { test } from "vitest";
import { expectEntriesKept, FIXTURES } from "../raindrop/format-1-suite.js";
import { openReader } from "../raindrop/reader.js";
import { newDatabase } from "./new-database.js";

test("a PostgreSQL store of format 1 keeps every entry and mark through a refresh, and doubles none", async () => {
  const database = await newDatabase("postgres");
  const client = new pg.Client(database);
  await client.connect();
  // The dump begins with settings that an older server does not know.
  const dump = readFileSync(join(FIXTURES, "raindrop-postgres.sql"), "utf8").replace(/^SET .*$/gm, "");
  await client.query(dump).finally(() => client.end());
  await expectEntriesKept(await openReader(database), "raindrop-postgres.json");
});
