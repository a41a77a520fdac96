import { describe, expect, test } from "vitest";
import { compileSpec } from "../../generator/compile-spec.js";
import type { ToolModel } from "../../generator/model/model.js";
import { camelCase, kebabCase, pascalCase } from "../../generator/names.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { modelOf } from "./compile-text.js";

const RECORDS = `
types:
  line: { text: { type: string, clip: 5 }, mark?: mark }
  mark: { kind?: { enum: [a, b] } }
records:
  memo:
    titleField: name
    fields:
      name: { type: string, notBlank: true, clip: 40 }
      state: { enum: [open, done], default: open, summary: true }
      format: { type: string, immutable: true }
      starred: { type: boolean, readOnly: true, default: false }
      parent?: { type: string, references: memo, format: uuid, nullable: true }
      lines?: line[]
  todo: { plainId: true, fields: { title: string } }
  entry:
    table: entry_view
    key: entryId
    ownerField: account
    fields: { entryId: integer, at: { type: string, format: date-time, summary: true } }
`;

const toolOf = (text: string): ToolModel =>
  modelOf(`${RECORDS}tools: { act: { description: Act., ${text} } }`).tools[0] as ToolModel;

/** The names of an object's properties, with `?` after the optional ones. */
const shape = (schema: Schema | undefined): string =>
  Object.keys(schema?.properties ?? {})
    .map((name) => (schema?.required?.includes(name) ? name : `${name}?`))
    .join(" ");

const item = ({ output }: ToolModel): Schema | undefined => output?.properties?.items?.items;

test("the model is frozen, plain data", () => {
  const { model } = compileSpec("spec/helpdesk");
  expect(model).toStrictEqual(JSON.parse(JSON.stringify(model ?? null)));
  expect(Object.isFrozen(model?.records[0]?.fields.properties?.subject)).toBe(true);
});

test.each([
  ["get_HTTPStatus-2", "GetHttpStatus2", "getHttpStatus2", "get-http-status-2"],
  ["memoGroup", "MemoGroup", "memoGroup", "memo-group"],
])("%s has a name in each case", (name, ...expected) => {
  expect([pascalCase(name), camelCase(name), kebabCase(name)]).toEqual(expected);
});

describe("the server", () => {
  test("has defaults for both transports", () => {
    const { catalogue, policy } = modelOf("server: { name: my-notes, version: 1.0.0, http: {}, pipe: {} }");
    expect(catalogue).toMatchObject({
      command: "my-notes",
      http: { path: "/mcp" },
      pipe: { tokenEnv: "MY_NOTES_MCP_TOKEN" },
    });
    expect([catalogue.http?.protocols.length, catalogue.pipe?.protocols.length]).toEqual([4, 5]);
    expect(policy).toMatchObject({
      rateLimit: { calls: 120, perMs: 60_000 },
      tokens: { prefix: "tw_", perAccount: 50 },
    });
  });

  test("normalises what is stated", () => {
    const { catalogue, tools } = modelOf(`server:
  name: notes-mcp
  version: 1.0.0-rc.1
  timeout: 2m
  protocols: [2025-11-25, 2024-11-05]
  http: { allowedOrigins: ["HTTPS://App.Example:443/", "chrome-extension://abc"] }
  pipe: {}`);
    expect(catalogue.pipe).toEqual({ protocols: ["2024-11-05", "2025-11-25"], tokenEnv: "NOTES_MCP_TOKEN" });
    expect(catalogue.http).toMatchObject({
      protocols: ["2025-11-25"],
      allowedOrigins: ["https://app.example", "chrome-extension://abc"],
    });
    expect(tools[0]?.timeoutMs).toBe(120_000);
  });
});

test("roles and switches become cells, in the matrix's order", () => {
  const { policy } = modelOf(`${RECORDS}tools: { act: { description: Act., delete: [todo, memo] } }
permissions:
  roles: { editor: { delete: [todo], read: all } }
  switches: { deletes: { guards: delete }, peek: { guards: [read:todo], default: true } }`);
  expect(policy.resources).toEqual(["memo", "todo"]);
  expect(policy.roles).toEqual({ editor: ["read:memo", "read:todo", "delete:todo"] });
  expect(policy.switches).toEqual({
    deletes: { guards: ["delete:memo", "delete:todo"], default: false },
    peek: { guards: ["read:todo"], default: true },
  });
});

describe("fields", () => {
  const fieldOf = (text: string): Schema | undefined =>
    modelOf(`types: { t: { a: ${text} } }`).types[0]?.schema.properties?.a;

  test("a list has its annotations, and its items have the bounds", () => {
    expect(fieldOf('{ type: "string[]", secret: true, notBlank: true, minLength: 2, minItems: 2000 }')).toEqual({
      type: "array",
      items: { type: "string", minLength: 2, maxLength: 100_000, notBlank: true },
      minItems: 2000,
      maxItems: 2000,
      secret: true,
    });
  });

  test.each([
    ["[1, 2]", "integer"],
    ["[1, 2.5]", "number"],
    ["[true]", "boolean"],
  ])("the enum %s implies %s", (values, type) => {
    expect(fieldOf(`{ enum: ${values} }`)?.type).toBe(type);
  });

  test("a type comes after those that it uses", () => {
    expect(modelOf(RECORDS).types.map(({ name }) => name)).toEqual(["mark", "line"]);
  });
});

describe("tools", () => {
  test.each([
    ["create: memo", "name state format parent? lines?", "id"],
    ["update: memo, clearable: true", "id name? state? parent? lines? clear?", "id"],
    ["delete: [memo, todo]", "type id", "id"],
    ["read: memo", "id", "id name state format starred parent lines? createdAt updatedAt truncated?"],
    ["read: memo, fields: [lines]", "id", "id lines? truncated?"],
    ["read: entry, window: at", "entryId offset", "entryId at"],
    ["search: [memo, todo]", "type? query limit cursor?", "items nextCursor"],
    ["handler: ./act.ts, needs: []", "", ""],
  ])("%s takes and returns the right fields", (text, takes, returns) => {
    const { input, output } = toolOf(text);
    expect([shape(input), shape(output)]).toEqual([takes, returns]);
  });

  test.each([
    ["list: memo", ["id state"]],
    ["list: entry, order: -at", ["entryId at"]],
    ["list: [memo, todo]", ["type id title createdAt updatedAt state truncated?", "type id title createdAt updatedAt"]],
    ["search: memo", ["id title snippet truncated?"]],
    ["search: [todo]", ["type id title snippet"]],
  ])("%s has the right items", (text, expected) => {
    const schema = item(toolOf(text));
    expect((schema?.anyOf ?? [schema]).map(shape)).toEqual(expected);
  });

  test("an update has no defaults, and a reference may be emptied", () => {
    const { state, parent, clear } = toolOf("update: memo, clearable: true").input.properties ?? {};
    expect(state).toEqual({ type: "string", enum: ["open", "done"], summary: true, emptyIsAbsent: true });
    expect(parent).toEqual({ type: "string", maxLength: 255, references: "memo", description: '"" clears it.' });
    expect(clear?.items?.enum).toEqual(["parent", "lines"]);
  });

  test("a filter takes its field's type", () => {
    const { input, action } = toolOf(`list: entry, order: at, page: { max: 5 }, filters: {
      since: { atLeast: at, description: From then. }, first: { choices: { no: {}, yes: { entryId: 1 } }, default: no } }`);
    expect(input.properties).toMatchObject({
      limit: { maximum: 5, default: 5 },
      since: { type: "string", format: "date-time", description: "From then.", emptyIsAbsent: true },
      first: { enum: ["no", "yes"], default: "no" },
    });
    expect(action).toStrictEqual({
      verb: "list",
      of: "entry",
      order: "at",
      filters: { since: { atLeast: "at" }, first: { choices: { no: {}, yes: { entryId: 1 } } } },
    });
  });

  test("a stored row is held to no bounds, and a handler's result to those that are written", () => {
    expect(toolOf("read: memo").output?.properties?.name).toEqual({ type: "string", clip: 40 });
    const { output } = toolOf("handler: ./act.ts, needs: [], output: { n: { type: integer, minimum: 1 }, line: line }");
    expect(output?.properties?.n).toEqual({ type: "integer", minimum: 1 });
    expect([shape(output), shape(output?.properties?.line)]).toEqual(["n line", "text mark? truncated?"]);
  });

  test("a tool over several records needs a cell for each", () => {
    const { needs, needsByType, output } = toolOf("read: [memo, todo]");
    expect([needs, needsByType]).toEqual([undefined, { memo: "read:memo", todo: "read:todo" }]);
    expect(output?.anyOf?.map(({ properties }) => properties?.type?.const)).toEqual(["memo", "todo"]);
  });
});

test("indexes follow from the lists, in whatever order those come", () => {
  const lists = [
    "  a: { description: A., list: memo, order: name, filters: { s: { choices: { x: { state: open, starred: true } } } } }",
    "  b: { description: B., list: [memo], filters: { s: { equals: state }, f: { atLeast: format } } }",
  ];
  for (const tools of [lists, lists.toReversed()]) {
    expect(modelOf(`${RECORDS}tools:\n${tools.join("\n")}`).records.map(({ indexes }) => indexes)).toEqual([
      [["createdAt"], ["name"], ["starred", "state", "name"], ["state", "createdAt"]],
      [["createdAt"]],
      undefined,
    ]);
  }
});

test("a table is owned by its ownerField", () => {
  expect(modelOf(RECORDS).records[2]).toMatchObject({
    key: "entryId",
    owned: true,
    table: { name: "entry_view", ownerField: "account" },
  });
});

test("the catalogue has strictAccept and ignoredArguments only where the spec sets them", () => {
  const catalogue = (keys: string) => modelOf(`server: { name: a, version: 1.0.0, ${keys} }`).catalogue;
  expect(catalogue("http: {}")).not.toHaveProperty("ignoredArguments");
  expect(catalogue("http: {}")).not.toHaveProperty("http.strictAccept");
  expect(catalogue("http: { strictAccept: true }, ignoredArguments: []")).toMatchObject({
    http: { strictAccept: true },
    ignoredArguments: [],
  });
});

test("a condition on the field's own value is given the field's name", () => {
  const { types } = modelOf(`types:
  t:
    label: string
    key?: { type: "string[]", secret: { looksLike: credential } }
    value: { type: string, secret: [{ field: label, looksLike: secretName }, { looksLike: credential }] }
    page: { type: string, html: [{ field: label, is: [a] }, { field: label, mentions: [b] }] }`);
  expect(types[0]?.schema.properties).toMatchObject({
    key: { secret: { field: "key", looksLike: "credential" } },
    value: {
      secret: [
        { field: "label", looksLike: "secretName" },
        { field: "value", looksLike: "credential" },
      ],
    },
    page: { html: [{ is: ["a"] }, { mentions: ["b"] }] },
  });
});

test("keepNull holds at any depth of an input, also in a named type and inside a map", () => {
  const { tools } = modelOf(`types: { t: { b?: { type: string, keepNull: true } } }
tools: { act: { description: Act., handler: ./a.ts, needs: [], input: { list: "t[]", map: { values: t } } } }`);
  const holder = { properties: { b: { keepNull: true } } };
  expect(tools[0]?.input.properties).toMatchObject({ list: { items: holder }, map: { additionalProperties: holder } });
});
