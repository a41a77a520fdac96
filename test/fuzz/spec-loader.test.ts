import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type Document, parseAllDocuments, visit } from "yaml";
import { compileSpec } from "../../generator/compile-spec.js";
import { renderDiagnostic } from "../../generator/diagnostics/render.js";
import { offsetPast, parseDocuments } from "../../generator/load/parse-documents.js";
import { newFolder, ROOT } from "../harness/folders.js";
import { mangledText, mangledValue } from "./mangle.js";
import { runs } from "./runs.js";

const SYNTAX = [
  ..."{}[]:,-?#&*!|>'\"%@`\t\r\n\ufeff\0",
  "&a ",
  "*a",
  "<<: ",
  "\n---\n",
  "!!set ",
  "? ",
  "\n  ",
  ".nan",
];
const KEYWORDS =
  `type enum default pattern format secret revealTo html references clip nullable readOnly immutable renamedFrom
minimum maxItems fields key table ownerField owned order window filters choices handler needs input output target external
config timeout string[] integer all createdAt id`.split(/\s/);

const file = join(newFolder(), "spec.yaml");
writeFileSync(join(file, "../guide.md"), "What a resource of Helpdesk names.");

/** Whether the spec was accepted. One that is not must say where and why, and nothing may throw. */
function isAccepted(content: string | Uint8Array) {
  writeFileSync(file, content);
  const { model, diagnostics } = compileSpec(file);
  expect(model === undefined).toBe(diagnostics.some(({ severity }) => severity === "error"));
  for (const diagnostic of diagnostics) {
    expect(renderDiagnostic(diagnostic)).toMatch(/^.*spec\.yaml:[1-9]\d*:[1-9]\d*: (error|warning) [a-z\d-]+: \S/);
    expect(renderDiagnostic(diagnostic)).not.toMatch(/\[object |(?![\n])\p{Cc}/u);
    expect(diagnostic.fix).not.toBe("");
  }
  return model !== undefined;
}

describe.each(["spec/helpdesk", "spec/novara", "spec/raindrop", "test/servers/workbench"])("%s", (folder) => {
  const text = readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(".yaml"))
    .map((name) => readFileSync(join(ROOT, folder, name), "utf8"))
    .join("---\n");
  const tree = Object.assign({}, ...parseAllDocuments(text, { merge: true }).map((document) => document.toJS()));

  test.each([
    ["text", mangledText(text, SYNTAX)],
    ["values", mangledValue(tree, KEYWORDS).map((value) => JSON.stringify(value, null, 1))],
  ])("with its %s mangled gives a model or diagnostics", (_, specs) => {
    const outcomes = new Set([isAccepted(text)]);
    fc.assert(
      fc.property(specs, (spec) => void outcomes.add(isAccepted(spec))),
      runs(20),
    );
    expect(outcomes).toEqual(new Set([true, false]));
  });
});

test("any bytes, and any run of YAML's punctuation, give diagnostics", () => {
  const punctuation = fc.string({ unit: fc.constantFrom(...SYNTAX, "a", " ") });
  fc.assert(
    fc.property(fc.oneof(fc.uint8Array(), punctuation), (content) => !isAccepted(content)),
    runs(300),
  );
});

test("passing over blank lines and comments changes no value and no position, and no count is too high", () => {
  const pieces = [
    "a",
    "b: ",
    "- ",
    "? ",
    ": ",
    "[",
    "]",
    "{",
    "}",
    ", ",
    "|+\n",
    ">\n",
    '"',
    "&x ",
    "\n---\n",
    "\n...\n",
  ];
  const idle = ["\n", "\n\n", "\n  ", "\n# c\n", "\n  # c\n", " # c"];
  const read = (documents: Iterable<Document.Parsed>) => {
    const nodes: unknown[] = [];
    for (const document of documents) {
      if (document.errors.length > 0) return undefined;
      visit(document, {
        Collection: (_, { items }) => void nodes.push(items.length),
        Scalar: (_, { value, range }) => void nodes.push(value === null ? null : [value, range?.[0]]),
        Pair: (_, { value }) => void (value === null && nodes.push(null)),
      });
    }
    return nodes;
  };
  const property = fc.property(fc.string({ unit: fc.constantFrom(...pieces, ...idle), maxLength: 12 }), (text) => {
    const nodes = read(parseAllDocuments(text, { uniqueKeys: false }));
    expect(read(parseDocuments(text))).toEqual(nodes);
    if (nodes) expect(offsetPast(nodes.length, text)).toBeUndefined();
  });
  fc.assert(property, runs(500));
});

test.each(["[", "{a: ", "- ", "? ", "&a ", "a:\n "])("thousands of %j in a row give diagnostics", (opening) => {
  expect(isAccepted(opening.repeat(5000))).toBe(false);
});
