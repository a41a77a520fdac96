import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { compileSpec } from "../../generator/compile-spec.js";
import { checkedYaml } from "../../generator/import/checked-yaml.js";
import { importServer } from "../../generator/import/import-server.js";
import type { Model } from "../../generator/model/model.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { checkSchemas } from "../../runtime/testing/foreign/schema-rules.js";
import { newFolder } from "../harness/folders.js";
import { toolwright } from "../harness/processes.js";
import { expectSameInputs } from "./same-inputs.js";

async function imported(...tools: object[]) {
  const listed = tools.map((tool) => ({ name: "act", description: "Act.", ...tool }));
  const { spec, losses, notes } = importServer({ name: "shop", version: "1.0.0", tools: listed });
  const checked = await checkedYaml(spec);
  const { model, diagnostics } = compileSpec(newFolder({ "spec.yaml": checked.text }));
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(checkSchemas(model?.catalogue.tools ?? [])).toEqual([]);
  return { model: model as Model, written: parse(checked.text).tools, notes, losses: [...losses, ...checked.losses] };
}

const [TEXT, WHOLE] = [{ type: "string" }, { type: "integer" }];
const object = (properties: object, required = Object.keys(properties)) => ({ type: "object", properties, required });
const $defs = { point: object({ x: WHOLE }), node: object({ next: { $ref: "#/$defs/node" } }, []) };
const taking = (a: unknown) => ({ ...object({ a }), $defs });

test.each<[unknown, unknown]>([
  [
    { type: "integer", minimum: -9007199254740991, exclusiveMaximum: 9 },
    { type: "integer", exclusiveMaximum: 9 },
  ],
  [
    { type: "number", enum: [1, 2] },
    { type: "integer", enum: [1, 2] },
  ],
  [{ oneOf: [{ const: "no" }, { const: "on" }] }, { type: "string", enum: ["no", "on"] }],
  [{ type: ["string", "integer"], minLength: 2 }, { anyOf: [{ type: "string", minLength: 2 }, "integer"] }],
  [
    { type: "array", items: { type: "array", items: WHOLE }, maxItems: 2 },
    { type: "integer[][]", maxItems: 2 },
  ],
  [
    { type: "array", items: { $ref: "#/$defs/point" } },
    { type: "object[]", fields: { x: "integer" } },
  ],
  [{ type: "object", propertyNames: TEXT, additionalProperties: WHOLE }, { values: "integer" }],
  [
    object({ _meta: TEXT, "page.size": WHOLE, 2: TEXT }),
    { fields: { _meta: "string", "page.size": "integer", 2: "string" } },
  ],
  [object({ b: { anyOf: [TEXT, { type: "null" }], default: null } }, []), { fields: { "b?": "string" } }],
  [{ type: "object" }, "object"],
  [{}, "any"],
])("%j is carried over whole", async (schema, field) => {
  const { model, written, losses } = await imported({ inputSchema: taking(schema) });
  expect(written.act.input).toEqual({ a: field });
  expect(losses).toEqual([]);
  expectSameInputs(taking(schema), model.tools[0]?.input as Schema);
});

test.each<[string, unknown]>([
  ["act: input a: multipleOf cannot be stated", { type: "integer", multipleOf: 5 }],
  ["act: input a.next: its $ref is recursive", { $ref: "#/$defs/node" }],
  ["leads outside the schema", { $ref: "other.json" }],
  ["it is a tuple", { type: "array", items: [TEXT, WHOLE] }],
  ["null now counts as leaving it out", { type: ["string", "null"] }],
  ["a.b: null now counts as leaving it out", object({ b: { type: ["string", "null"] } }, [])],
  ['"b c" cannot be the name of a field', object({ "b c": TEXT })],
  ["act.input.a.default is left out: The default 0 does not fit", { type: "integer", minimum: 1, default: 0 }],
  ["act.input.a.pattern is left out", { type: "string", pattern: "(?P<name>x)" }],
  ["act.input.a.format is left out", { type: "string", format: "phone" }],
  ["nested too deeply", Array.from({ length: 20 }).reduce((inner) => object({ inner }), TEXT)],
])("it says: %s", async (words, schema) => {
  expect((await imported({ inputSchema: taking(schema) })).losses).toEqual([expect.stringContaining(words)]);
});

test("an argument whose description speaks of null keeps it", async () => {
  const described = (description: string, type: unknown = "string") => ({ type, description });
  const sides = object({
    a: described("Null to clear.", ["string", "null"]),
    b: { type: "array", items: object({ c: described("Pass `null` to unassign") }) },
    d: described("Must not be null. Not /dev/null, and not nullable."),
    e: { type: "object", additionalProperties: described("Text or null") },
  });
  const { written, notes, losses } = await imported({ inputSchema: sides, outputSchema: sides });
  expect(written.act.input).toMatchObject({ "a?": { keepNull: true }, b: { fields: { c: { keepNull: true } } } });
  expect(JSON.stringify(written).match(/keepNull/g)).toHaveLength(2);
  expect(notes).toEqual([
    expect.stringMatching(/^act: input a: .* keepNull/),
    expect.stringMatching(/^act: input b\[\].c: .* keepNull/),
  ]);
  expect(losses).toEqual([]);
});

test("allOf joins the fields of its parts", async () => {
  const { written } = await imported({
    inputSchema: taking({ allOf: [{ $ref: "#/$defs/point" }, object({ y: TEXT }, [])] }),
  });
  expect(written.act.input).toEqual({ a: { fields: { x: "integer", "y?": "string" } } });
});

test("references that multiply are cut short", async () => {
  const doubled = (level: number) =>
    object({ l: { $ref: `#/$defs/${level + 1}` }, r: { $ref: `#/$defs/${level + 1}` } });
  const levels = Array.from({ length: 40 }, (_, level) => ({ anyOf: Object.values(doubled(level).properties) }));
  const { losses } = await imported({ inputSchema: { ...doubled(0), $defs: levels } });
  expect(losses.join("\n")).toContain("too large");
});

test("names are made portable, and hints become needs", async () => {
  const { written, losses } = await imported(
    { name: "get-sum", annotations: { readOnlyHint: true, openWorldHint: true } },
    { name: "get_sum", annotations: { destructiveHint: false } },
    { name: "查询" },
  );
  expect(written).toMatchObject({
    get_sum_2: { needs: ["read:shop"], external: true },
    get_sum: { needs: ["create:shop"] },
    tool: { needs: ["update:shop"] },
  });
  expect(losses).toEqual([
    expect.stringContaining('"get-sum" is now called get_sum_2'),
    expect.stringContaining("查询"),
  ]);
});

test("whatever a server lists gives a spec that passes check", async () => {
  const junk = fc.constantFrom(null, true, 0, -1, 2.5, "", "x\0", "(", [], [1, "a", null], {}, "#", "#/properties/a");
  const types = fc.constantFrom("string", "integer", "array", "object", "null", ["string", "array"], "constructor");
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 3 }, junk, tie("schema"));
    const names = fc.constantFrom("a", "a?", "<<", "__proto__", "truncated", "$x");
    const loose =
      "enum const default examples pattern format minimum maximum minItems maxLength required $ref description";
    const keywords = {
      ...Object.fromEntries(
        loose.split(" ").map((key) => [key, fc.oneof(junk, { arbitrary: fc.constant(undefined), weight: 4 })]),
      ),
      type: types,
      items: inner,
      additionalProperties: inner,
      properties: fc.dictionary(names, inner, { maxKeys: 3 }),
      anyOf: fc.array(inner, { maxLength: 2 }),
    };
    return { schema: fc.record(keywords, { requiredKeys: [] }) };
  });
  const property = fc.asyncProperty(schema, async (side) => {
    const sent = JSON.parse(JSON.stringify(side));
    await imported({ inputSchema: sent, outputSchema: sent });
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 25) });
});

test("the command writes a spec and stubs, and never over other files", async () => {
  const cwd = newFolder();
  const words = [
    "import",
    "--",
    process.execPath,
    fileURLToPath(new URL("planted-server.mjs", import.meta.url)),
    "stdio",
  ];
  expect(await toolwright(words, { cwd })).toMatchObject({ status: 0, stdout: expect.stringContaining("4 tools") });
  const spec = readFileSync(join(cwd, "spec/planted/spec.yaml"), "utf8");
  expect(Object.keys(parse(spec).tools)).toEqual(["measure", "repeat", "halve", "tag"]);
  expect(existsSync(join(cwd, "spec/planted/handlers/halve.ts"))).toBe(true);
  expect(await toolwright(words, { cwd })).toMatchObject({ status: 1, stderr: expect.stringContaining("not empty") });
  expect((await toolwright(["import"], { cwd })).status).toBe(2);
});
