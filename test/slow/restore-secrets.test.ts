import { join } from "node:path";
import { expect, test } from "vitest";
import { newFolder } from "../harness/folders.js";
import { hostOf } from "../harness/host.js";
import { TestServer } from "../harness/server.js";
import { library } from "../store/library.js";

test("a backup is not restored under a spec that would show its secrets", async () => {
  const { call, command } = await hostOf(await library("pin: { type: string, secret: true }"));
  await call("add", { title: "Dune", pin: "s3cret" });
  const folder = newFolder({
    "spec.yaml": `specVersion: 1
server: { name: library, version: 1.0.0, http: {} }
records: { book: { owned: true, fields: { title: string, pin: string } } }
tools: { get: { description: Get., read: book } }
permissions: { roles: { all: { read: all } } }`,
  });
  await command("backup", [join(folder, "backup")]);
  const { status, stderr } = await TestServer.ofSpec(join(folder, "spec.yaml")).run([
    "restore",
    join(folder, "backup"),
  ]);
  expect(stderr).toMatch(/was not restored.*migrate --unmask book\.pin/);
  expect(status).toBe(1);
});
