import { expect, test } from "vitest";
import { repairInput } from "../../runtime/guards/repair-input.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { findMistakes } from "../../runtime/schema/validator.js";

const COUNT: Schema = { type: "integer", default: 3, keepNull: true };
const TEXT: Schema = { type: "string", keepNull: true };

test.each<[Schema, unknown, unknown]>([
  [COUNT, null, null],
  [COUNT, "null", null],
  [COUNT, "", 3],
  [COUNT, undefined, 3],
  [TEXT, null, null],
  [TEXT, "null", "null"],
  [TEXT, "", ""],
  [{ ...TEXT, format: "date" }, "null", null],
  [{ ...TEXT, enum: ["a"], emptyIsAbsent: true }, "", undefined],
  [{ type: "array", items: { type: "string" }, keepNull: true }, null, null],
  [{ anyOf: [{ type: "integer" }, { type: "boolean" }], keepNull: true }, "null", null],
  [{ type: "object", properties: { b: COUNT } }, { b: null }, { b: null }],
])("%j takes %j as %j", (a, sent, taken) => {
  const schema: Schema = { type: "object", properties: { a } };
  const repaired = repairInput(schema, { a: sent }, "in");
  expect(repaired).toEqual({ a: taken });
  expect(findMistakes(schema, repaired, "in")).toEqual([]);
});

test("a required argument may be null but not absent, and an item of a list may not be null", () => {
  const a: Schema = { type: "array", items: { type: "string" }, keepNull: true };
  const schema: Schema = { type: "object", properties: { a }, required: ["a"] };
  const mistakes = (values: object) => findMistakes(schema, repairInput(schema, { ...values }, "in"), "in");
  expect([{ a: null }, {}, { a: [null] }].map(mistakes)).toEqual([[], ["a: is required"], ["a[0]: must be a string"]]);
});
