import { expect, test } from "vitest";
import { requireModel } from "../../cli/compile.js";
import { emitReference } from "../../generator/emit/reference.js";
import { emitServer } from "../../generator/emit/server.js";
import { emitTools } from "../../generator/emit/tools.js";
import { explainTool } from "../../generator/explain/explain-tool.js";
import { readSpecLines } from "../../generator/explain/spec-lines.js";
import { completed, folderOf, modelOf } from "./compile-text.js";

const SPEC = `server: { name: a, version: 1.0.0, http: { strictAccept: true }, ignoredArguments: [trace, note] }
tools:
  act:
    description: Act.
    handler: ./act.ts
    needs: []
    input:
      note?: string
      to: { type: "object[]", fields: { due?: { type: string, keepNull: true } } }
    output:
      label: string
      value: { type: string, secret: [{ field: label, looksLike: secretName }, { looksLike: credential }] }
permissions: { roles: { agent: {} } }`;

test("the reference page says what a request must accept, what is dropped, and where null is kept", () => {
  const page = emitReference(modelOf(SPEC))[0]?.text;
  expect(page).toContain("A request must accept both JSON and an event stream.");
  expect(page).toContain("dropped, unless a tool has them: trace, note.");
  expect(page).toMatch(/`to\[\].due`.*may be null/);
});

test("explain says so too, and gives each condition of a secret", () => {
  const folder = folderOf({ "spec.yaml": completed(SPEC) });
  const model = requireModel(folder);
  const explained = model.tools.map((tool) => explainTool(tool, ["agent"], model, readSpecLines(folder)));
  const lines = explained.flatMap(({ rules, fields }) => [...rules, ...fields]);
  expect(lines.map(({ text, at }) => `${at.split(":").at(-1)} ${text}`)).toEqual([
    "6 needs no cell",
    "9 hands null in to[].due to the handler",
    "1 drops the argument trace",
    "1 over HTTP, needs a request that accepts both JSON and an event stream",
    "11 shown to agent",
    "12 masked for agent when label looks like the name of a secret or value looks like a credential",
  ]);
});

test("the generated type of an argument that keeps null has null", () => {
  expect(emitTools(modelOf(SPEC), "/out")[0]?.text).toMatch(/due: Type.Optional\(Nullable\(.*keepNull: true/);
});

test("a generated server states a format that runtimes without looksLike refuse", () => {
  expect(emitServer(modelOf(SPEC), "/out")[0]?.text).toContain("format: 2");
});
