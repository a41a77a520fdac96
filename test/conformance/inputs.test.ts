import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { breaches } from "../../runtime/testing/inputs/breaches.js";
import { NoValidValue } from "../../runtime/testing/inputs/json-schema.js";
import { validValues } from "../../runtime/testing/inputs/valid-values.js";

const FORMATS = "date time date-time iso-time duration uri uri-template email hostname ipv4 ipv6 uuid byte regex";
const properties = {
  short: { type: "string", minLength: 2, maxLength: 5 },
  code: { type: "string", pattern: "^(?=.*\\d)[A-Z0-9]{4}$" },
  rare: { type: "string", pattern: "^(a+)-\\1$", examples: ["aa-aa"] },
  kind: { type: "string", enum: ["a", "b"] },
  count: { type: "integer", minimum: 3, exclusiveMaximum: 9 },
  share: { type: "number", exclusiveMinimum: 0, maximum: 1 },
  tags: { type: "array", items: { type: "boolean" }, minItems: 1, maxItems: 3 },
  map: { type: "object", additionalProperties: { type: ["integer", "null"] } },
  either: { anyOf: [{ type: "boolean" }, { const: "auto" }] },
  tree: { allOf: [{ $ref: "#/$defs/tree" }] },
  ...Object.fromEntries(FORMATS.split(" ").map((format) => [format, { type: "string", format }])),
};
const tree = {
  type: "object",
  properties: { n: { type: "integer" }, next: { $ref: "#/$defs/tree" } },
  required: ["n"],
};
const schema = { type: "object", properties, required: ["short"], additionalProperties: false, $defs: { tree } };

const ajv = new Ajv2020({ strict: false, allErrors: true });
formats.default(ajv);
const fits = ajv.compile(schema);
const values = fc.sample(validValues(schema), { seed: 1, numRuns: 300 });

test("every value fits its schema, and the limits are reached", () => {
  for (const value of values) expect(fits(value), ajv.errorsText(fits.errors)).toBe(true);
  expect(new Set(values.map(({ short }) => [...short].length))).toEqual(new Set([2, 3, 4, 5]));
  expect(new Set(values.map(({ count }) => count))).toEqual(new Set([undefined, 3, 4, 5, 6, 7, 8]));
});

test("each breach is refused, for the field that it names alone", () => {
  const all = breaches(schema);
  for (const { path, rule, apply } of all) {
    expect(fits(apply(values[0])), `${path} ${rule}`).toBe(false);
    for (const error of fits.errors) expect(JSON.stringify(error)).toContain(path[0]);
  }
  const rules =
    "additionalProperties required type minLength maxLength pattern enum minimum exclusiveMaximum integer maximum exclusiveMinimum minItems maxItems format";
  expect(new Set(all.map(({ rule }) => rule))).toEqual(new Set(rules.split(" ")));
});

test("a rule that nothing meets is an error that names the field, and no endless search", () => {
  const impossible = { properties: { id: { type: "string", pattern: "^\\d{9}$", maxLength: 3 } } };
  expect(() => validValues(impossible)).toThrow(NoValidValue);
  expect(() => validValues(impossible)).toThrow(/fits id.*examples/);
});
