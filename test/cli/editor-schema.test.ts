import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { specFiles } from "../../generator/load/spec-files.js";
import { ROOT } from "../harness/folders.js";

const schema = createRequire(import.meta.url)("toolwright/spec.schema.json");
const validate = new Ajv({ strict: false }).compile(schema);

test("the package's schema accepts each file of a split spec", () => {
  const files = specFiles(join(ROOT, "spec")).map((file) => readFileSync(file, "utf8"));
  const parts = ["", "tools:", "tools: {}", "server: { name: notes }", "server: { http: {} }"];
  expect([...files, ...parts].filter((text) => !validate(parse(text, { merge: true })))).toEqual([]);
});

test.each([
  "tool: {}",
  "server: { nmae: notes }",
  "tools: { get: { read: note } }",
  "records: { note: { fields: { title: { type: string, maxLenght: 3 } } } }",
  "permissions: { roles: { reader: { read: every } } }",
])("it refuses %s", (text) => {
  expect(validate(parse(text))).toBe(false);
});

test("it describes every key", () => {
  const undescribed = (node: unknown): string[] => {
    if (typeof node !== "object" || node === null) return [];
    const keys = Object.entries((node as { properties?: Record<string, object> }).properties ?? {});
    const bare = keys.flatMap(([name, key]) => ("description" in key || "$ref" in key ? [] : name));
    return [...bare, ...Object.values(node).flatMap(undescribed)];
  };
  expect(undescribed(schema)).toEqual([]);
});
