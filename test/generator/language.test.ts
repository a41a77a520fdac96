import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compileSpec } from "../../generator/compile-spec.js";
import { renderDiagnostic } from "../../generator/diagnostics/render.js";
import { DEFINITIONS } from "../../generator/language/field-spec.js";
import { Spec } from "../../generator/language/spec.js";
import { folderOf } from "./compile-text.js";

const MANUAL = readFileSync("docs/spec.md", "utf8").replaceAll("\r\n", "\n");
const EXAMPLES = [...MANUAL.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, yaml]) => yaml).join("---\n");

interface Described {
  readonly description?: string;
  readonly properties?: Readonly<Record<string, Described>>;
  readonly additionalProperties?: Described | false;
}

function keysOf({ properties = {}, additionalProperties }: Described): [string, Described][] {
  const inner = [...Object.values(properties), ...(additionalProperties ? [additionalProperties] : [])];
  return [...Object.entries(properties), ...inner.flatMap(keysOf)];
}

test("every key has a description for editors, and is in the manual", () => {
  const keys = [Spec, ...Object.values(DEFINITIONS)].flatMap(keysOf);
  expect(keys.filter(([, { description }]) => !description)).toEqual([]);
  const pages = readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => readFileSync(`docs/${name}`, "utf8"))
    .join("");
  expect(keys.map(([key]) => key).filter((key) => !new RegExp(`[\`.]${key}[\`:]|\\b${key}: `).test(pages))).toEqual([]);
});

test("the manual's examples make a spec with no diagnostics", () => {
  expect(compileSpec(folderOf({ "spec.yaml": EXAMPLES })).diagnostics).toEqual([]);
});

test("any change to a spec gives a model or an error, and never an exception", () => {
  const file = join(folderOf({}), "spec.yaml");
  const pieces = EXAMPLES.split(/([\w?./-]+)/);
  const odd = [
    "{}",
    "[]",
    "[{}, {}]",
    "~",
    "0",
    "-1",
    "1.5",
    '""',
    "__proto__",
    "constructor",
    "true",
    "*a",
    "&a",
    "\n",
  ];
  const edit = fc.tuple(
    fc.nat((pieces.length / 2 - 1) | 0),
    fc.oneof(fc.constantFrom(...odd), fc.constantFrom(...pieces)),
  );
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
    const changed = new Map(edits.map(([word, text]) => [word * 2 + 1, text]));
    writeFileSync(file, pieces.map((piece, index) => changed.get(index) ?? piece).join(""));
    const { model, diagnostics } = compileSpec(file);
    expect(model === undefined).toBe(diagnostics.some(({ severity }) => severity === "error"));
    expect(diagnostics.map(renderDiagnostic).join("\n")).not.toContain("undefined");
  });
  fc.assert(property, { numRuns: Number(process.env.FUZZ_RUNS ?? 150) });
});
