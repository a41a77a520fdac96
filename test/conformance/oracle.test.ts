import { renameSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { server } from "../../generated/helpdesk/server.js";
import { compileSpec } from "../../generator/compile-spec.js";
import { emitConformance } from "../../generator/emit/conformance.js";
import { readSpec } from "../../runtime/testing/oracle/read-spec.js";
import { loadSource } from "../../runtime/testing/source.js";
import { testedOf } from "../../runtime/testing/tested.js";
import { newFolder, writeInto } from "../harness/folders.js";

const RECORDS = `
specVersion: 1
server: { name: safe, version: 1.0.0, http: {} }
types:
  entry:
    label: &text { type: string, maxLength: 9, searchable: true }
    value: { <<: *text, searchable: false, secret: [{ field: label, is: [pin] }, { looksLike: credential }] }
---
records:
  box:
    owned: true
    softDelete: { keep: 1d }
    fields:
      title: { type: string, summary: true, clip: 5 }
      codes?: { type: "string[]", minLength: 4, secret: true, revealTo: [boss] }
      entries: entry[]
  idle: { fields: { note: string } }
`;
const TOOLS = `
types:
tools:
  edit: { description: Change., update: box, fields: [codes] }
  boxes: { description: List., list: box }
permissions:
  roles: { boss: { read: all, update: [box] } }
  switches: { edits: { guards: update } }
`;
const SPEC = {
  "spec/records.yaml": RECORDS,
  "spec/more/tools.YML": Buffer.from(`\ufeff${TOOLS.replaceAll("\n", "\r\n")}`, "utf16le"),
  "spec/.draft.yaml": "[",
};

test("what the suite expects comes from the YAML, whatever the generated server says", () => {
  const { records, tools, roles, switches } = testedOf(server, readSpec(join(newFolder(SPEC), "spec")));
  expect(roles).toEqual(new Map([["boss", ["read:box", "update:box"]]]));
  expect(switches).toEqual({ edits: ["update:box"] });
  expect(records).toMatchObject([{ owned: true, softDelete: {}, titleField: "title" }, { owned: false }]);
  const { codes, entries } = records[0].fields.properties;
  expect(codes).toMatchObject({ secret: true, revealTo: ["boss"], maxItems: 1000, items: { minLength: 4 } });
  expect(entries.items.properties.value).toEqual({
    type: "string",
    maxLength: 9,
    secret: [
      { field: "label", is: ["pin"] },
      { field: "value", looksLike: "credential" },
    ],
  });
  const [edit, boxes] = tools;
  expect([edit.needs, Object.keys(edit.input.properties)]).toEqual([["update:box"], ["id", "codes"]]);
  const item = boxes.output.properties.items.items.properties;
  expect([Object.keys(item), item.title.clip]).toEqual([["id", "title"], 5]);
});

test("a generated test finds its spec, and says when that has changed or is missing", () => {
  const project = newFolder(SPEC);
  const [{ text }] = emitConformance(compileSpec(join(project, "spec")).model, join(project, "generated/safe"));
  const [spec, digest] = [/spec: "(.*)"/, /digest: "(.*)"/].map((pattern) => pattern.exec(text)[1]);
  const load = (folder = "generated/safe") =>
    loadSource(server, { from: pathToFileURL(join(project, folder, "conformance.test.ts")).href, spec, digest });

  writeInto(project, { "spec/records.yaml": `# A comment is no change.\n${RECORDS}` });
  for (const [{ tools }] of [load(), load("dist/generated/safe")]) expect(tools).toHaveLength(2);
  writeInto(project, { "spec/new.yaml": "tools: { get: { description: Read., read: box } }" });
  expect(load).toThrow(/spec has changed since helpdesk was generated from it. Run `toolwright generate`/);
  renameSync(join(project, "spec"), join(project, "moved"));
  expect(load).toThrow(/The spec of helpdesk is missing from .*spec\. If it has moved/);
});
