import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { expectWhole, FORMAT_1 } from "../fixtures/released.js";
import { TestServer } from "../harness/server.js";
import { newDatabase } from "./new-database.js";
import { query } from "./servers.js";

test.each(["helpdesk", "raindrop"])("a PostgreSQL dump of %s opens whole", async (name) => {
  const database = await newDatabase("postgres");
  await query(database, readFileSync(join(FORMAT_1, `${name}-postgres.sql`), "utf8"));
  await expectWhole(TestServer.built(name, undefined, ["--database", database]), `${name}-postgres`);
});
