import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { describe, expect, test } from "vitest";
import { emitReference } from "../../generator/emit/reference.js";
import type { ListedTool } from "../../runtime/definition/catalogue.js";
import { repairInput } from "../../runtime/guards/repair-input.js";
import { modelOf } from "./compile-text.js";

function listed(verb: string, fields = "", record = ""): ListedTool {
  return modelOf(`records:
  book: { fields: { title?: string, ${fields} }, ${record} }
  film: { fields: { title: string, a?: { type: integer, summary: true } } }
tools: { act: { description: Act., ${verb} } }`).catalogue.tools[0] as ListedTool;
}

function argument(verb: string, field: string): unknown {
  return (listed(verb, `a: ${field}`).inputSchema as { properties: { a: unknown } }).properties.a;
}

function clientAccepts(schema: object | undefined, value: unknown): boolean {
  return new AjvJsonSchemaValidator().getValidator({ ...schema })(value).valid;
}

describe("an input", () => {
  test("has no annotations, and does not ask for what has a default", () => {
    const input =
      "input: { a: { type: integer, default: 1, secret: true }, c: { type: integer, default: 1 }, b: boolean }";
    expect(listed(`handler: ./a.ts, needs: [], ${input}`).inputSchema).toStrictEqual({
      type: "object",
      properties: { a: { type: "integer" }, c: { type: "integer", default: 1 }, b: { type: "boolean" } },
      required: ["b"],
      additionalProperties: false,
    });
  });

  test("has properties even when it takes nothing", () => {
    expect(listed("handler: ./a.ts, needs: []").inputSchema).toEqual({
      type: "object",
      properties: {},
      additionalProperties: false,
    });
  });

  test.each([
    ["{ enum: [1, 2], description: Size }", { type: "integer", description: "Size. One of 1, 2." }],
    ['{ enum: ["", a] }', { type: "string", description: 'One of "", "a".' }],
    ["{ type: string, maxLength: 9, format: uri }", { type: "string", maxLength: 9, description: "Format: uri." }],
    [
      "{ type: string, maxLength: 9, pattern: (?!a) }",
      { type: "string", maxLength: 9, description: "Must match /(?!a)/u." },
    ],
    [
      "{ type: string, maxLength: 9, pattern: '\\p{L}' }",
      { type: "string", maxLength: 9, description: "Must match /\\p{L}/u." },
    ],
    ["{ type: string, format: date, pattern: ^2 }", { type: "string", format: "date", pattern: "^2" }],
    [
      '{ type: "string[]", maxLength: 9, notBlank: true }',
      { type: "array", items: { type: "string", maxLength: 9 }, maxItems: 1000, description: "Each item: Not blank." },
    ],
  ])("states in words what clients reject in %s", (field, expected) => {
    expect(argument("create: book", field)).toStrictEqual(expected);
  });

  test.each([
    "type: string, minLength: 8, pattern: ^a, format: email",
    "type: string, maxLength: 3",
    "enum: [a, b]",
    "type: integer, minimum: 1",
    "type: boolean",
  ])("of an update admits the mask for a secret with %s", (rules) => {
    const schema = argument("update: book", `{ ${rules}, secret: true }`) as object;
    expect(schema).toMatchObject({
      type: "string",
      description: expect.stringContaining("**** keeps the stored value"),
    });
    expect(clientAccepts(schema, "****")).toBe(true);
  });

  test.each([
    ["read: book", "", { type: "string", format: "uuid" }],
    ["delete: [book, film]", "plainId: true", { type: "string", minLength: 1, maxLength: 255 }],
    ["read: book", "table: books", { type: "string", minLength: 1, maxLength: 255 }],
  ])("of %s with { %s } declares its id", (verb, record, id) => {
    expect(listed(verb, "", record).inputSchema).toHaveProperty("properties.id", id);
  });
});

describe("an output", () => {
  const row = { id: "1", createdAt: "", updatedAt: "" };

  test.each([
    ["a: { type: integer, secret: true }", { a: "****" }],
    ['a: { type: "boolean[]", secret: true }', { a: ["****"] }],
    ["a: { enum: [x], secret: true }", { a: "****" }],
    ["a?: { enum: [x], nullable: true }", { a: null }],
    ["a: { enum: [long], clip: 2 }", { a: "lo", truncated: true }],
    ["a: { type: string, format: email, minLength: 9 }", { a: "old" }],
    ["constructor?: string, valueOf?: integer", {}],
  ])("with %s accepts %j", (fields, values) => {
    const { outputSchema } = listed("read: book", fields);
    expect(clientAccepts(outputSchema, { ...row, ...values })).toBe(true);
    expect(clientAccepts(outputSchema, { ...row, ...values, title: 5 })).toBe(false);
  });

  test("merges the variants of several records into one object", () => {
    const { outputSchema } = listed("read: [book, film]", "a: { enum: [x] }");
    expect(JSON.stringify(outputSchema)).not.toContain("anyOf");
    expect(outputSchema).toMatchObject({
      type: "object",
      properties: {
        type: { type: "string", enum: ["book", "film"] },
        item: { properties: { a: { type: ["string", "integer"] } }, required: ["id", "createdAt", "updatedAt"] },
      },
    });
    expect(clientAccepts(outputSchema, { type: "film", item: { ...row, title: "A", a: 1 } })).toBe(true);
  });
});

test.each([
  ["list: book", [true, false, true, false]],
  ["create: book", [false, false, false, false]],
  ["update: book", [false, true, true, false]],
  ["handler: ./a.ts, needs: [read:book, delete:film]", [false, true, false, false]],
  ["handler: ./a.ts, needs: [], hints: { readOnlyHint: false, openWorldHint: true }", [false, false, false, true]],
])("the hints of %s follow from it", (verb, [readOnlyHint, destructiveHint, idempotentHint, openWorldHint]) => {
  expect(listed(verb).annotations).toEqual({ readOnlyHint, destructiveHint, idempotentHint, openWorldHint });
});

describe("null and the empty string", () => {
  test("an argument that keeps null has one type, and says that it takes null", () => {
    const input = "input: { a?: { type: integer, keepNull: true, description: The milestone } }";
    expect(listed(`handler: ./a.ts, needs: [], ${input}`).inputSchema).toHaveProperty("properties.a", {
      type: "integer",
      description: "The milestone. May be null, which is not the same as leaving it out.",
    });
  });

  test.each([
    ["update: book", "a?: { type: string, references: film }", '"" clears it.'],
    ["update: book", "a?: { type: string, references: film, description: Its film }", 'Its film. "" clears it.'],
    ["update: book", "a: { type: string, references: film }", undefined],
    ["update: book", 'a?: { type: "string[]", references: film }', undefined],
    ["update: book", "a?: { enum: [x], references: film }", undefined],
    ["create: book", "a?: { type: string, references: film }", undefined],
  ])("in %s, %s is described as %s", (verb, field, description) => {
    const { properties } = listed(verb, field).inputSchema as { properties: { a: { description?: string } } };
    expect(properties.a.description).toBe(description);
  });
});

test.each([
  ["needs: []", false],
  ["needs: [read:book, update:book]", false],
  ["needs: [read:book]", true],
  ["needs: [], hints: { readOnlyHint: true }", true],
])("an external tool with %s is read-only: %s", (keys, isReadOnly) => {
  expect(listed(`handler: ./a.ts, external: true, ${keys}`).annotations).toEqual({
    readOnlyHint: isReadOnly,
    destructiveHint: !isReadOnly,
    idempotentHint: isReadOnly,
    openWorldHint: true,
  });
});

test.each([
  ["{ type: string, secret: true, default: hunter2, examples: [hunter3] }", "hunter2"],
  ['{ type: "string[]", secret: true, default: [hunter2] }', ["hunter2"]],
  [
    "{ fields: { pin: { type: string, secret: true } }, default: { pin: hunter2 }, examples: [{ pin: hunter3 }] }",
    { pin: "hunter2" },
  ],
])("the default and examples of %s are not published, and the default applies", (field, value) => {
  const model = modelOf(`records: { book: { fields: { a: ${field} } } }
tools:
  add: { description: Add., create: book }
  change: { description: Change., update: book }
  act: { description: Act., handler: ./act.ts, needs: [], input: { a: ${field} } }`);
  expect(JSON.stringify([model.catalogue, emitReference(model)])).not.toContain("hunter");
  for (const at of [0, 2]) {
    expect(model.catalogue.tools[at]?.inputSchema).not.toHaveProperty("required");
    expect(repairInput(model.tools[at]?.input ?? {}, {})).toEqual({ a: value });
  }
});
