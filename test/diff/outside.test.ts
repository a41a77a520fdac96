import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { diffSpecs } from "../../generator/diff/diff-specs.js";
import { modelOf } from "../generator/compile-text.js";
import { newFolder } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";
import { examplesOf } from "../manual/examples.js";

const SHOP = examplesOf("docs/sources.md").find(({ language }) => language === "yaml")?.text ?? "";
const ISSUES = examplesOf("docs/services.md")[0]?.text ?? "";
const TRACKER = readFileSync("spec/tracker/spec.yaml", "utf8");

test.each([
  [SHOP, ", readOnly: true", "", "widening", "no longer readOnly"],
  [SHOP, "table: customers", "table: staff", "widening", "now those of staff of shop"],
  [
    SHOP,
    "name: { type: string,",
    "name: { type: string, column: password,",
    "widening",
    "name is now read from another column",
  ],
  [SHOP, "join {customer} c", "join regions r on true join {customer} c", "widening", "reads the table regions"],
  [SHOP, "output: { name", "output: { more?: string, name", "widening", "rows, as output.items.more"],
  [SHOP, "    output: { name", "    maxRows: 5\n    output: { name", "breaking", "at most 5 rows"],
  [ISSUES, ", closedBy: $account", "", "widening", "no longer always sends closedBy"],
  [ISSUES, "state: closed,", "state: closed, force: true,", "widening", "now always sends force: true"],
  [ISSUES, "title: string,", "title: string, email?: string,", "widening", "reply, as output.email"],
  [ISSUES, "title: string,", "title: string, email?: string,", "widening", "reply, as output.items.email"],
  [ISSUES, "title: string,", "title: any,", "widening", "reply, as output.title.*"],
  [ISSUES, "    output: issue\n", "    output: { number: integer, more: object }\n", "widening", "as output.more"],
  [ISSUES, '    paging: link\n    output: { items: "issue[]" }\n', "", "widening", "reply, as output.*"],
  [ISSUES, "PATCH", "DELETE", "widening", "is now DELETE"],
  [ISSUES, "{ url: $config.url", '{ url: "https://other.example"', "widening", "credential now goes to"],
  [TRACKER, "as: amount", "as: credit", "widening", "as credit in the body"],
  [TRACKER, "http: {}", "http: {}\n  catalogue: search", "breaking", "must be found"],
])("%#: diff sees a change of a source or a service", (spec, from, to, kind, words) => {
  expect(diffSpecs([modelOf(spec)], [modelOf(`# Moved down.\n${spec}`)])).toEqual([]);
  const findings = diffSpecs([modelOf(spec)], [modelOf(spec.replace(from, to))]);
  expect(findings).toContainEqual(expect.objectContaining({ kind, message: expect.stringContaining(words) }));
});

const widenings = (before: string, after: string): string[] =>
  diffSpecs([modelOf(before)], [modelOf(after)]).flatMap(({ kind, message }) => (kind === "widening" ? message : []));

test("a cursor, the mark of a clip and a narrower output are no more of a reply", () => {
  expect(widenings(ISSUES.replace("    paging: link\n", ""), ISSUES)).toEqual([]);
  expect(widenings(ISSUES, ISSUES.replace("title: string", "title: { type: string, clip: 50 }"))).toEqual([]);
  expect(widenings(ISSUES.replace('"issue[]"', '"object[]"'), ISSUES)).toEqual([]);
});

const people = (fields: string): string => `
sources: { db: { kind: sqlite, url: ./people.db } }
records: { person: { source: db, table: people, fields: { name: string, ${fields} } } }
tools: { get: { description: Get., read: person } }
permissions: { roles: { clerk: { read: all } } }`;
const SSN = "ssn: { type: string, secret: true }";

test.each([
  ["", "password_hash: string", ["Can now see person.password_hash, with get."]],
  [SSN, "ssn2: { type: string, column: ssn, summary: true }", ["ssn is no longer secret, and so is unmasked."]],
  [SSN, "ssn2: { type: string, column: ssn, secret: true }", []],
  [SSN, "ssn: { type: string, column: ssn, secret: true }", []],
  [
    `${SSN}, note: string`,
    "ssn: { type: string, column: note, secret: true }, note: { type: string, column: ssn }",
    [
      "ssn is now read from another column.",
      "note is now read from another column.",
      "ssn is no longer secret, and so is unmasked.",
    ],
  ],
  [
    "more: { fields: { a: string } }",
    "more: { fields: { a: string, b?: string } }",
    ["Can now see person.more.b, with get."],
  ],
  ["", "id: string", []],
])("a table's fields are followed by their columns, from {%s} to {%s}", (before, after, messages) => {
  expect(widenings(people(before), people(after))).toEqual(messages);
});

const DEFAULTS = ["issuer", "audience", "db", "api", "tokens", "tenant", "scope"]
  .map((name) => `    ${name}: { type: string, env: ${name.toUpperCase()}, default: "https://${name}.example" }`)
  .join("\n");
const SETTINGS = `
server:
  name: desk
  version: 1.0.0
  http: { oauth: { issuer: $config.issuer, audience: $config.audience } }
  config:
    key: { type: string, env: KEY, secret: true }
${DEFAULTS}
sources: { db: { kind: postgres, url: $config.db } }
services:
  api:
    url: $config.api
    auth: { clientCredentials: { tokenUrl: $config.tokens, id: desk, secret: $config.key } }
    headers: { x-tenant: $config.tenant }
tools: { ask: { description: Ask., request: POST /ask, needs: [], send: { within: [$config.scope] }, output: { a: string } } }
permissions: { roles: { clerk: { read: all } }, defaultRole: clerk }`;

test.each([
  ["issuer", 'is now $config.issuer (by default "https://other.example"). Its people take over'],
  ["audience", "Other tokens are taken"],
  ["db", 'is now postgres at $config.db (by default "https://other.example")'],
  ["api", 'credential now goes to $config.api (by default "https://other.example")'],
  ["tokens", "signs in to it in another way"],
  ["tenant", "header x-tenant has changed"],
  ["scope", "no longer always sends within"],
])("diff sees a new default of the setting %s", (name, words) => {
  expect(widenings(SETTINGS, SETTINGS.replace(`//${name}.`, "//other."))).toEqual([expect.stringContaining(words)]);
});

test("diff never prints the default of a secret setting", () => {
  const [before, after] = [modelOf(SETTINGS), modelOf(SETTINGS.replace("url: $config.db", "url: $config.key"))];
  // `check` refuses such a default, so it is put into the model.
  const key = { ...after.config?.properties?.key, default: "hunter2" };
  const config = { ...after.config, properties: { ...after.config?.properties, key } };
  expect(diffSpecs([before], [{ ...after, config }])).toMatchObject([
    { message: expect.stringMatching(/config\.key\.$/) },
  ]);
});

test("explain says where a query and a request go, and what no rule filters", async () => {
  const spec = SHOP.replace("join {customer} c", "join regions r on true join {customer} c");
  const { stdout } = await toolwright(["explain", newFolder({ "spec.yaml": spec }), "--tool", "revenue"]);
  expect(stdout).toMatch(
    /finds order in sales\.orders of the source shop[\s\S]*reads the table regions, which no rule filters/,
  );
  expect((await toolwright(["explain", "spec/tracker"])).stdout).toContain(
    'always sends state: "closed", closedBy: "$account"',
  );
});
