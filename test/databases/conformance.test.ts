import { describe, expect, test } from "vitest";
import { IS_LONG } from "../harness/long.js";
import { toolwright } from "../harness/processes.js";
import { TestServer } from "../harness/server.js";
import { DEPLOYED, KINDS, newDatabase } from "./new-database.js";

/** Helpdesk comes below. */
const SERVERS = { postgres: ["novara", "crm"], mysql: ["raindrop", "crm"] };

describe.each(KINDS)("on %s", { timeout: 300_000 }, (kind) => {
  test("each server conforms, and leaves the database empty for the next", async () => {
    const database = await newDatabase(kind);
    for (const name of IS_LONG ? ["helpdesk", "novara", "raindrop", "crm"] : SERVERS[kind]) {
      const { status, stdout, stderr } = await toolwright([
        "test",
        `spec/${name}`,
        "--runs",
        "2",
        "--database",
        database,
      ]);
      expect(status, stdout + stderr).toBe(0);
      expect(stdout).toMatch(/^passed +Model +[1-9]/m);
    }
  });

  test("a database that holds someone's data is refused, and left as it was", async () => {
    const database = await newDatabase(kind);
    const server = TestServer.built("helpdesk", undefined, ["--database", database]);
    await server.account("ada");
    const refused = await toolwright(["test", "spec/helpdesk", "--database", database]);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("already has tables") });
    expect(await server.json(["token", "list"])).toHaveLength(1);
  });
});

test.each(DEPLOYED)("a server conforms on %s", { timeout: 300_000 }, async (setup) => {
  const options = ["--runs", "1", "--database", await newDatabase(setup)];
  const { status, stdout, stderr } = await toolwright(["test", "spec/helpdesk", ...options]);
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/^passed +Model +[1-9]/m);
});
