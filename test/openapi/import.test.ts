import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { importOpenApi, type OpenApiOptions } from "../../generator/import/openapi/import-openapi.js";
import { newFolder, ROOT } from "../harness/folders.js";

const LIBRARY = readFileSync(join(ROOT, "test/cases/openapi/library.yaml"), "utf8");

/** The first file is the document. */
async function imported(files: Record<string, string | Buffer>, options?: OpenApiOptions) {
  const api = await importOpenApi(join(newFolder(files), Object.keys(files)[0] ?? ""), options);
  const parts = [...api.files.values()].map((text) => parse(text));
  const section = (name: string) => Object.assign({}, ...parts.map((part) => part[name]));
  return { ...api, top: parts[0], spec: { tools: section("tools"), types: section("types") } };
}

const ofJson = (document: object, options?: OpenApiOptions) =>
  imported(
    { "api.json": JSON.stringify({ openapi: "3.1.0", info: { title: "a", version: "1" }, ...document }) },
    options,
  );
const json = (schema: unknown) => ({ content: { "application/json": { schema } } });
const posting = (schema: unknown) => ({ "/a": { post: { operationId: "send", requestBody: json(schema) } } });

describe("a document of 3.0", () => {
  test("becomes one file for each tag, with a tool for each operation", async () => {
    const { files, top, spec, losses } = await imported({ "api.yaml": LIBRARY });
    expect([...files.keys()]).toEqual(["server.yaml", "types.yaml", "tools/books.yaml", "tools/member_care.yaml"]);
    expect(top).toMatchObject({
      server: {
        name: "town-library",
        version: "1.10.0",
        instructions: "Lends books. See the rules. Café hours apply.",
      },
      services: { "town-library": { url: "$config.url", auth: { header: "X-Card", value: "$config.key" } } },
      permissions: { resources: ["books", "member_care"], defaultRole: "reader" },
    });
    expect(top.server.config).toMatchObject({
      url: { env: "TOWN_LIBRARY_URL", description: expect.stringContaining("https://main.library.example/v1") },
      key: { env: "TOWN_LIBRARY_KEY", secret: true },
    });
    expect(top.server).not.toHaveProperty("catalogue");
    expect(spec.tools.list_books).toEqual({
      description: "List books.",
      request: "GET /books",
      needs: ["read:books"],
      input: {
        "genre?": { type: "string[]", enum: ["crime", "verse"], join: "," },
        "page_size?": { type: "integer", minimum: 1, maximum: 50, description: "Default: 20.", as: "page[size]" },
        "X-Trace?": { type: "string", in: "header" },
      },
      output: { "items?": "book[]" },
    });
    expect(spec.tools.add_book).toMatchObject({ needs: ["create:books"], input: { "author?": "author_input" } });
    expect(Object.keys(spec.tools.add_book.input)).toEqual(["title", "genre?", "published?", "author?", "sequel?"]);
    expect(spec.tools.change_book.input).toMatchObject({
      id: "integer",
      "body_id?": { as: "id" },
      "note?": { keepNull: true },
    });
    expect(spec.tools.change_book).not.toHaveProperty("output");
    expect(spec.tools.delete_books_by_id.description).toBe("DELETE /books/{id} (Deprecated.)");
    expect(spec.tools.set_wishes.input).toEqual({ name: "string", body: { type: "string[]", in: "whole-body" } });
    expect(spec.types).toMatchObject({
      book: { "id?": "integer", "genre?": "string", "published?": "string", "author?": "author", "sequel?": "object" },
      author_input: { name: { type: "string", maxLength: 80 } },
    });
    for (const line of [
      /cover is left out: its body is image\/png/,
      /theme is left out/,
      /Host\? is left out/,
      /book sequel is cut off/,
    ])
      expect(losses).toContainEqual(expect.stringMatching(line));
  });

  test("gives the same spec however it is saved", async () => {
    const data = parse(LIBRARY);
    const asJson = JSON.stringify({ ...data, info: { ...data.info, version: "1.10" } }, null, "\t");
    const windows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    const clean = await imported({ "api.json": asJson });
    const saved = {
      "api.yaml": LIBRARY,
      "quoted.yml": LIBRARY.replace(/^( +)(20\d):/gm, '$1"$2":'),
      "bounds.yaml": LIBRARY.replace(/(imum|Length): (\d+)/g, '$1: "$2"'),
      "windows.yaml": windows(LIBRARY),
      "windows.json": windows(asJson),
      "powershell.json": Buffer.from(windows(asJson), "utf16le"),
      "my api #2 (100%)": `---\n${LIBRARY}`,
      "merged.yaml": `x-text: &text { type: string }\n${LIBRARY.replace("title: { type: string }", "title: { <<: *text }")}`,
    };
    for (const [name, text] of Object.entries(saved)) expect(await imported({ [name]: text }), name).toEqual(clean);
  });

  test("is narrowed by tag, id or path", async () => {
    const names = async (...only: string[]) =>
      Object.keys((await imported({ "api.yaml": LIBRARY }, { only })).spec.tools);
    expect(await names("member*")).toEqual(["set_wishes"]);
    expect(await names("*Book", "/books/{id}")).toEqual(["add_book", "change_book", "delete_books_by_id"]);
    await expect(names("Books", "loans")).rejects.toThrow(/"loans" matches no tag.* Books, Member care/);
  });
});

test("2.0 has its bodies, forms, lists and sign-in among parameters", async () => {
  const { top, spec, losses } = await imported(
    {
      "api.yaml": `
        swagger: 2.0
        info: { title: Old, version: 2 }
        host: old.example
        basePath: /api
        securityDefinitions: { login: { type: basic } }
        definitions: { Pet: { properties: { id: { type: integer, format: int64 }, _links: { type: object } } } }
        paths:
          /pets:
            get:
              parameters:
                - { name: ids, in: query, type: array, items: { type: integer } }
                - { name: kinds, in: query, type: array, collectionFormat: multi, items: { type: string, enum: [1, 2] } }
                - { name: weight, in: query, type: number, minimum: 0, exclusiveMinimum: true }
                - { name: version, in: query, required: true, type: string, enum: [v7] }
              responses: { 200: { schema: { $ref: "#/definitions/Pet" } } }
            delete: { parameters: [{ name: why, in: body, schema: { properties: { reason: { type: string } } } }] }
            post: { parameters: [{ name: pin, in: formData, required: true, type: string }] }
            put: { parameters: [{ name: photo, in: formData, type: file }] }`,
    },
    { name: "Pet Shop" },
  );
  expect(top.services["pet-shop"].auth).toEqual({ basic: { user: "$config.user", password: "$config.key" } });
  expect(top.server.config.url.description).toContain("https://old.example/api");
  expect(spec.tools.get_pets.input).toEqual({
    "ids?": { type: "integer[]", join: "," },
    "kinds?": { type: "string[]", enum: ["1", "2"] },
    "weight?": { type: "number", exclusiveMinimum: 0 },
    version: { type: "string", enum: ["v7"], default: "v7" },
  });
  expect(spec.tools.get_pets.output).toEqual({ "id?": "any", "_links?": "object" });
  expect(spec.tools.delete_pets.input).toEqual({ "reason?": { type: "string", in: "body" } });
  expect(spec.tools.post_pets).toMatchObject({ encoding: "form", input: { pin: { type: "string" } } });
  expect(losses).toContainEqual(expect.stringMatching(/^PUT \/pets is left out: its body is multipart/));
});

test("3.1 has lists of types, constants and unions, and what check refuses is left out with a line", async () => {
  const card = { properties: { kind: { const: "card" }, last4: { type: "string" } }, required: ["kind", "last4"] };
  const cash = { properties: { kind: { const: "cash" } }, required: ["kind"] };
  const properties = {
    size: { type: ["integer", "string"] },
    due: { type: ["string", "null"] },
    pay: { oneOf: [card, cash] },
    code: { type: "string", pattern: "(" },
    pin: { type: "string", format: "password" },
    rates: { additionalProperties: { type: "number" } },
  };
  const { top, spec, losses } = await ofJson({ paths: posting({ allOf: [{ properties }, { required: ["due"] }] }) });
  expect(spec.tools.send.input).toEqual({
    "size?": { anyOf: ["integer", "string"] },
    due: { type: "string", keepNull: true },
    "pay?": { fields: { kind: { type: "string", enum: ["card", "cash"] }, "last4?": "string" } },
    "code?": { type: "string" },
    "pin?": { type: "string", secret: true },
    "rates?": { values: "number" },
  });
  expect(losses).toEqual([
    expect.stringContaining("pay is one object"),
    expect.stringContaining("pattern is left out"),
  ]);
  expect(top.services.a.auth).toEqual({ bearer: "$config.key" });
});

test("references lead to local files, and nothing is fetched", async () => {
  let asked = 0;
  const host = createServer((_, response) => response.end(`{ "n": ${++asked} }`)).listen(0, "127.0.0.1");
  onTestFinished(() => void host.close());
  await once(host, "listening");
  const remote = `http://127.0.0.1:${(host.address() as AddressInfo).port}/far.json`;
  const { spec, losses } = await imported({
    "api.yaml": '{ openapi: 3.0.0, info: { title: a }, paths: { /a: { $ref: "my paths/a.yaml" } } }',
    "my paths/a.yaml": `post: { operationId: send, requestBody: ${JSON.stringify(json({ $ref: "../parts.json#/Order" }))} }`,
    "parts.json": JSON.stringify({
      Order: {
        properties: {
          to: { $ref: "#/Place" },
          far: { $ref: remote },
          gone: { $ref: "gone.json" },
          odd: { $ref: "#/No" },
        },
      },
      Place: { properties: { town: { type: "string" } } },
    }),
  });
  expect(spec.tools.send.input).toEqual({ "to?": "place_input", "far?": "any", "gone?": "any", "odd?": "any" });
  expect(losses.join("\n")).toMatch(/far.json is not fetched\n.*gone.json leads nowhere\n.*#\/No leads nowhere/);
  expect(asked).toBe(0);
});

test("references that multiply or go round end in a small spec", async () => {
  const to = (at: number) => ({ $ref: `#/components/schemas/s${at % 40}` });
  const level = (at: number) => ({
    allOf: [to(at + 1), to(at + 2)],
    properties: { a: to(at + 1), b: { items: to(at + 1) } },
  });
  const schemas = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`s${at}`, level(at)]));
  const paths = { "/a": { post: { requestBody: json(to(0)), responses: { 200: json(to(0)) } } } };
  const { files } = await ofJson({ paths, components: { schemas } });
  expect([...files.values()].join("").length).toBeLessThan(20_000);
});

test("long names stay distinct and readable, and a long list is searched", async () => {
  const ids = [
    ...["Organization", "Repository", "Enterprise"].map((owner) => `billing/listUnpaidInvoiceRemindersFor${owner}`),
    ...["getItem", "get-item", "call_tool", "取得"],
  ];
  const few = await ofJson({
    paths: Object.fromEntries(ids.map((operationId, at) => [`/p${at}`, { get: { operationId } }])),
  });
  expect(Object.keys(few.spec.tools)).toEqual([
    ...[
      "list_unpaid_invoice_reminders_org",
      "list_unpaid_invoice_reminders_repo",
      "list_unpaid_invoice_reminders_enterprise",
    ],
    ...["get_item", "get_item_2", "call_tool_2", "get_p6"],
  ]);
  const many = Array.from({ length: 150 }, (_, at) => [
    `/things/n${at}`,
    { get: { description: "Says much. ".repeat(60) } },
  ]);
  expect((await ofJson({ paths: Object.fromEntries(many) })).top.server.catalogue).toBe("search");
});

test.each([
  ["", /no OpenAPI document/],
  ["<html>Sign in</html>", /no OpenAPI document/],
  ['{ "openapi": "3.0.0",\n "paths": {', /neither JSON nor YAML: .* line 2/],
  ["```yaml\nopenapi: 3.0.0\npaths: {}\n```", /line 1: this line is a Markdown code fence/],
  ["openapi: 3.0.0\ninfo:\u00a0{}\npaths: {}", /line 2: this line has a no-break space/],
  ["swaggerVersion: '1.2'", /is OpenAPI "1.2". Only 2.0, 3.0 and 3.1/],
  ["openapi: 3.1.0\nwebhooks: {}", /has no operations/],
  ["openapi: 3.0.0\npaths: { /a: { trace: {} } }", /No operation .* TRACE is never sent/],
  ["openapi: 3.0.0\npaths: { /a/../b: { get: {} } }", /No operation .* has \. or \.\./],
])("%j is refused with its cause", (text, cause) => expect(imported({ "api.yaml": text })).rejects.toThrow(cause));
