import { expect, test } from "vitest";
import { dropUndeclared } from "../../runtime/guards/drop-undeclared.js";
import { mask } from "../../runtime/guards/mask.js";
import { repairInput } from "../../runtime/guards/repair-input.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { findMistakes } from "../../runtime/schema/validator.js";
import { modelOf } from "./compile-text.js";

/** A tool that takes and returns one such field, `a`. */
function toolWith(field: string) {
  const fields = `{ a: ${field} }`;
  const { tools, catalogue } = modelOf(
    `tools: { act: { description: Act., handler: ./act.ts, needs: [], input: ${fields}, output: ${fields} } }`,
  );
  const [{ input, output }, listed] = [tools[0], catalogue.tools[0]] as [{ input: Schema; output: Schema }, never];
  const published = (side: string) => (listed[side] as Schema).properties?.a;
  return { input, output, publishedInput: published("inputSchema"), publishedOutput: published("outputSchema") };
}

const SHAPES =
  "{ anyOf: [{ fields: { kind: { enum: [dot] } } }, { fields: { kind: { enum: [line] }, length: integer } }] }";
const deep = (levels: number) => JSON.parse("[".repeat(levels) + "]".repeat(levels));

test.each<[string, unknown, unknown]>([
  ["{ fields: { n: { type: integer, default: 3 }, s?: string } }", '{"s":null}', { n: 3 }],
  ["{ values: integer }", { x: "1", constructor: 2 }, { x: 1, constructor: 2 }],
  ["{ values: string }", JSON.parse('{"__proto__":"1"}'), JSON.parse('{"__proto__":"1"}')],
  ["object", '{"x":"1","y":null}', { x: "1", y: null }],
  ["any", '{"x":[1]}', { x: [1] }],
  ["any", "plain", "plain"],
  ["any", null, null],
  ['"integer[][]"', ["[1]", ["2"]], [[1], [2]]],
  ["{ anyOf: [integer, string] }", "1", "1"],
  ["{ anyOf: [integer, boolean] }", "true", true],
  [SHAPES, { kind: "line", length: "4" }, { kind: "line", length: 4 }],
  ["{ enum: [1, 2] }", "2", 2],
  ["{ type: number, exclusiveMinimum: 0 }", 0.001, 0.001],
])("%s takes %j", (field, sent, taken) => {
  const { input } = toolWith(field);
  const repaired = repairInput(input, { a: sent });
  expect(JSON.stringify(repaired)).toBe(JSON.stringify({ a: taken }));
  expect(findMistakes(input, repaired, "in")).toEqual([]);
});

test.each<[string, string, unknown]>([
  ["{ fields: { n?: integer } }", "a.m: is not a known name (the nearest real one is n)", { m: 1 }],
  ["{ values: integer }", "a.x/y: must be an integer", { "x/y": "one" }],
  ["object", "a: must not hold NUL", { "\0": 1 }],
  ["object", "a: must have at most 1000 keys", { ...Array(1001).fill(0) }],
  ["any", "a: must not hold NUL or a lone surrogate, or be nested more than 32 levels deep", deep(20_000)],
  ["any", "a: must not hold NUL", [{ x: "\ud800" }]],
  ['"integer[][]"', "a[0][1]: must be an integer", [[1, "x"]]],
  [SHAPES, "a.length: is required (for form 2)", { kind: "line" }],
  ["{ type: number, exclusiveMinimum: 0 }", "a: must be more than 0", 0],
  ["{ type: integer, exclusiveMaximum: 5 }", "a: must be less than 5", 5],
])("%s refuses with %s", (field, mistake, sent) => {
  const { input } = toolWith(field);
  expect(findMistakes(input, repairInput(input, { a: sent }), "in").join("; ")).toContain(mistake);
});

test.each<[string, unknown, unknown]>([
  ["{ values: { fields: { n: integer } } }", { x: { n: 1, extra: 2 } }, { x: { n: 1 } }],
  ['{ type: "object[][]", fields: { n: integer } }', [[{ n: 1, extra: 2 }]], [[{ n: 1 }]]],
  [SHAPES, { kind: "line", length: 1, extra: 2 }, { kind: "line", length: 1 }],
  ["{ anyOf: [{ fields: { n: integer } }, { fields: { n: integer, m: integer } }] }", { n: 1, m: 2 }, { n: 1, m: 2 }],
  ["object", { x: { y: null } }, { x: { y: null } }],
  ["any", null, null],
  [
    '{ type: "object[]", fields: { in: { fields: { pin: { type: string, secret: true } } } } }',
    [{ in: { pin: "1" } }],
    [{ in: { pin: "****" } }],
  ],
])("%s lets out what it declares of %j", (field, returned, shown) => {
  const { output } = toolWith(field);
  const result = mask(output, dropUndeclared(output, { a: returned }));
  expect(result).toEqual({ a: shown });
  expect(findMistakes(output, result, "out")).toEqual([]);
});

test.each<[string, object]>([
  ["any", { type: "string", description: "Any JSON value, written as JSON text." }],
  ["object", { type: "object", additionalProperties: true }],
  ["{ values: boolean }", { type: "object", additionalProperties: { type: "boolean" } }],
  ["{ type: integer, exclusiveMinimum: 0, exclusiveMaximum: 9.5 }", { type: "integer", minimum: 1, maximum: 9 }],
  ["{ type: number, exclusiveMinimum: 0 }", { type: "number", minimum: 0, description: "More than 0." }],
  [
    '{ anyOf: [boolean, "integer[]"], default: [1], description: Which }',
    { type: "boolean", description: "Which. Takes boolean | integer[]. Default: [1]." },
  ],
  [
    SHAPES,
    {
      type: "object",
      properties: { kind: { type: "string", enum: ["dot", "line"] }, length: { type: "integer" } },
      required: ["kind"],
      additionalProperties: false,
      description: 'Takes { kind: "dot" } | { kind: "line", length: integer }.',
    },
  ],
])("%s is published with one plain type", (field, published) => {
  expect(toolWith(field).publishedInput).toEqual(published);
});

test.each<[string, object]>([
  ["any", {}],
  ["{ values: integer }", { type: "object", additionalProperties: { type: "integer" } }],
  ["{ anyOf: [integer, string], nullable: true }", { type: ["integer", "string", "null"] }],
  ["{ anyOf: [object, { fields: { n: integer } }] }", { type: "object" }],
])("the published result of %s accepts all of its values", (field, published) => {
  expect(toolWith(field).publishedOutput).toEqual(published);
});

test("a spec's own type called decimal wins", () => {
  const { records } = modelOf(
    "types: { decimal: { units: integer } }\nrecords: { book: { fields: { price: decimal } } }",
  );
  expect(records[0].fields.properties.price).toMatchObject({
    type: "object",
    properties: { units: { type: "integer" } },
  });
});
