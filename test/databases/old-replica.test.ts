import { join } from "node:path";
import { expect, test } from "vitest";
import { dispatch } from "../../runtime/command-line/dispatch.js";
import type { Command } from "../../runtime/definition/extension.js";
import { siteOf } from "../../runtime/definition/site.js";
import { newFolder } from "../harness/folders.js";
import { TestServer } from "../harness/server.js";
import { library } from "../store/library.js";
import { KINDS, newDatabase } from "./new-database.js";
import { query } from "./servers.js";
import { extended, migrateTo, newSite } from "./upgrading.js";

const specOf = (version: string, pin: string) => `specVersion: 1
server: { name: library, version: ${version}, http: {} }
records:
  book: { fields: { title: string, pin: { type: string, searchable: true, ${pin} } } }
tools:
  add: { description: Add., create: book }
  get: { description: Get., read: book }
permissions: { defaultRole: all, roles: { all: { read: all, create: all } } }`;

test.each(KINDS)(
  "on %s a replica serves beside another version, and stops at other secrets",
  async (kind) => {
    const database = await newDatabase(kind);
    const program = (version: string, pin: string) =>
      TestServer.ofSpec(join(newFolder({ "spec.yaml": specOf(version, pin) }), "spec.yaml"), undefined, [
        "--database",
        database,
      ]);
    const old = program("1.0.0", "");
    const first = await old.serve();
    const token = await old.account("ann");
    const call = async ({ url }: { url: string }, name: string, args: object) => {
      const headers = {
        Authorization: `Bearer ${token}`,
        "Content-Type": "application/json",
        "MCP-Protocol-Version": "2025-11-25",
      };
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });
      return (await fetch(url, { method: "POST", headers, body })).text();
    };
    const health = async ({ address }: { address: string }) => (await fetch(`${address}/healthz`)).status;

    const beside = await program("1.1.0", "maxLength: 9").serve();
    const { id } = JSON.parse(await call(first, "add", { title: "Dune", pin: "s3cret" })).result.structuredContent;
    expect(await call(beside, "get", { id })).toContain("s3cret");
    expect([await health(first), await health(beside)]).toEqual([200, 200]);
    await beside.stop();

    const next = await program("1.0.0", "secret: { field: title, is: [Dune] }").serve();
    expect(await call(first, "get", { id })).toContain("unavailable: The store's tables or secrets");
    expect(await call(first, "add", { title: "Dune", pin: "s3cret" })).toContain("unavailable");
    expect([await health(first), await health(next)]).toEqual([503, 200]);
    expect(await call(next, "get", { id })).toContain("****");
    expect(await query(database, "select id from record_book")).toEqual([{ id }]);
    expect(await query(database, "select id from tw_text_book")).toEqual([]);
    await next.stop();

    expect(await old.run(["serve", "--port", "0"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("migrate --unmask book.pin"),
    });
    await old.ok(["migrate", "--unmask", "book.pin"]);
    expect(await call(first, "get", { id })).toContain("s3cret");
    expect(await health(first)).toBe(200);
    await first.stop();
  },
  180_000,
);

test.each(KINDS)("on %s a command from another spec does not reach the records", async (kind) => {
  const site = await newSite(kind);
  await migrateTo(await library("pin?: { type: string, secret: true }"), site);
  const add: Command = {
    usage: "add",
    description: "Add.",
    run: async (_, { records }) => ({ rows: [await records<{ book: object }>().create("book", { title: "Dune" })] }),
  };
  const other = extended(await library("pin?: string"), { commands: [add] });
  const invocation = { args: [], options: {}, flags: {}, cwd: "/" };
  await expect(dispatch(other, siteOf(other.catalogue, site), { usage: "add", invocation })).rejects.toThrow(
    "tables or secrets",
  );
});
