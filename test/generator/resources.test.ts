import { join } from "node:path";
import { expect, test } from "vitest";
import { compileSpec } from "../../generator/compile-spec.js";
import { diffSpecs } from "../../generator/diff/diff-specs.js";
import { explainResources } from "../../generator/explain/explain-resources.js";
import { readSpecLines } from "../../generator/explain/spec-lines.js";
import type { Model } from "../../generator/model/model.js";
import { completed, folderOf, modelOf } from "./compile-text.js";

const SPEC = `
tools: { get: { description: Get., read: book } }
resources: { book: { description: A book., uri: "a://books/{id}", tool: get, needs: [update:book] } }
prompts: { say: { description: Say., input: { id: string, tone?: string }, messages: [{ resource: "a://books/{id}" }] } }
permissions: { roles: { reader: { read: all }, editor: { read: all, update: all } } }`;

test.each([
  [
    ", needs: [update:book]",
    "",
    ["widening role reader: Can now use resource book, prompt say: update:book is no longer needed."],
  ],
  [", update: all", "", ["breaking role editor: Can no longer use resource book, prompt say: it loses update:book."]],
  ["a://books", "a://works", ["breaking resource book: Its URI was a://books/{id}, and is now a://works/{id}."]],
  ["tone?", "tone", ["breaking prompt say: The argument tone is now required."]],
  ["A book.", "One book.", []],
  [
    "say:",
    "tell:",
    [
      "breaking prompt say: The prompt is removed.",
      "widening role editor: Can now use prompt tell: it is new, and needs read:book and update:book.",
    ],
  ],
])("diff sees %j become %j", (was, now, expected) => {
  const findings = diffSpecs([modelOf(SPEC)], [modelOf(SPEC.replaceAll(was, now))]);
  expect(findings.map(({ kind, subject, message }) => `${kind} ${subject}: ${message}`)).toEqual(expected);
});

test("explain says who may use each, what they see, and which line says so", () => {
  const model = compileSpec("spec/helpdesk").model as Model;
  const [ticket, guide, triage] = explainResources(["viewer", "agent"], model, readSpecLines("spec/helpdesk"));
  expect(
    [ticket, guide, triage].map((each) => [each?.tool, ...(each?.callers ?? []).map(({ allowed }) => allowed)]),
  ).toEqual([
    ["resource ticket", false, true],
    ["resource guide", true, true],
    ["prompt triage", false, true],
  ]);
  expect(ticket?.fields).toContainEqual(
    expect.objectContaining({ field: "ticket.customerPhone", maskedFor: ["agent"] }),
  );
  expect(guide?.rules).toContainEqual({ text: "needs read:article", at: `${join("spec/helpdesk/resources.yaml")}:11` });
});

test("a file is text with LF, or bytes, whatever its name", () => {
  const files = { "a.md": "\ufeffOne\r\nTwo", "b.md": Buffer.from([0xff, 0]), "c.png": "PNG", d: "Plain" };
  const entries = Object.keys(files).map((file, at) => `r${at}: { description: A., uri: "a://${at}", file: ${file} }`);
  const { model } = compileSpec(folderOf({ ...files, "spec.yaml": completed(`resources: { ${entries.join(", ")} }`) }));
  expect(model?.resources?.map(({ file }) => file)).toEqual([
    { mimeType: "text/markdown", text: "One\nTwo" },
    { mimeType: "text/markdown", blob: "/wA=" },
    { mimeType: "image/png", blob: "UE5H" },
    { mimeType: "text/plain", text: "Plain" },
  ]);
});
