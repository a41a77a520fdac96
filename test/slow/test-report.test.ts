import { expect, test } from "vitest";
import { newFolder } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";

function specOf(keys: string, code: string) {
  return newFolder({
    "spec.yaml": `
specVersion: 1
server: { name: small, version: 1.0.0, protocols: [2025-11-25], http: {} }
tools:
  act: { description: Act., handler: ./act.ts, needs: [], ${keys} }`,
    "act.ts": code,
  });
}

const sound = specOf(
  "input: { n?: { type: integer, keepNull: true }, data?: object, title?: { type: string, pattern: '^([a-z1]+ ?)*$', maxLength: 80 } }, output: { text: { type: string, clip: 50 } }",
  "export default () => ({ text: String(performance.now()) });",
);
const report = async (reporter: string) => {
  const { status, stdout } = await toolwright(["test", sound, "--runs", "5", "--reporter", reporter]);
  expect(status, stdout).toBe(0);
  return stdout;
};

test("each report says why a property is skipped, and none passes without meeting its subject", async () => {
  const reason = "No tool lists or searches.";
  expect(await report("text")).toMatch(new RegExp(`^skipped +Paging +${reason}$`, "m"));
  expect(await report("junit")).toContain(`<skipped message="${reason}"/>`);

  const { properties } = JSON.parse(await report("json"));
  const named = Object.fromEntries(properties.map((property: { name: string }) => [property.name, property]));
  expect(named.Paging).toMatchObject({ status: "skipped", reason });
  expect(named.Clipping).toMatchObject({ status: "skipped", reason: expect.stringContaining("a text that was cut") });
  expect(named["Callers at once"].status).toBe("passed");
  expect(named["Callers at once"].allowed).toBeGreaterThan(0);
});

test("callers at once do not pass when every call is refused", async () => {
  const code =
    "import { ToolError } from 'toolwright/runtime'; export default () => { throw new ToolError('conflict', 'No.'); };";
  const { stdout } = await toolwright(["test", specOf("output: { text: string }", code), "--runs", "50"]);
  expect(stdout).toMatch(/^skipped +Callers at once +.*never met a call that was allowed/m);
});

test("a handler's result is shown with the values that JSON would hide", async () => {
  const code = "export default () => ({ mean: 0 / 0, most: -1 / 0, count: 1n, name: undefined });";
  const { stdout } = await toolwright(["test", specOf("output: { mean: number }", code)]);
  expect(stdout).toContain('{"mean":NaN,"most":-Infinity,"count":1n,"name":undefined}');
  expect(stdout).toMatch(/^skipped +Audit +A tool has failed outright\.$/m);
});

test.each([
  ["sqlite", "base", { status: "passed" }],
  ["sqlite", "notes", { status: "skipped", reason: expect.stringContaining("a hidden row that it could delete") }],
  ["postgres", "notes", { status: "passed" }],
])("a query passes only if its hidden rows could be deleted: %s, %s", async (kind, table, verdict) => {
  const spec = newFolder({
    "spec.yaml": `
specVersion: 1
server: { name: small, version: 1.0.0, protocols: [2025-11-25], http: {} }
sources: { db: { kind: ${kind}, url: none, readOnly: true, testSchema: ./tables.sql } }
records:
  note: { source: db, table: ${table}, ownerField: who, fields: { title: string } }
  draft: { owned: true, fields: { title: string } }
tools:
  titles: { description: Titles., sql: "select title from {note}", output: { title: string } }
  get: { description: Get., read: note }
permissions: { roles: { reader: { read: all } }, defaultRole: reader }`,
    "tables.sql": `create table base (id text primary key, who text not null, title text not null);
insert into base values ('1', 'ada', 'a'), ('2', 'bob', 'b'), ('3', 'bob', 'c');
create view notes as select * from base;`,
  });
  const { status, stdout, stderr } = await toolwright(["test", spec, "--runs", "3", "--reporter", "json"]);
  expect(status, stdout + stderr).toBe(0);
  expect(JSON.parse(stdout).properties).toContainEqual(expect.objectContaining({ name: "Queries", ...verdict }));
});
