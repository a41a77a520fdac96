import { expect, test } from "vitest";
import { diffSpecs } from "../../generator/diff/diff-specs.js";
import { explainTool } from "../../generator/explain/explain-tool.js";
import { readSpecLines } from "../../generator/explain/spec-lines.js";
import type { ToolModel } from "../../generator/model/model.js";
import { storedRecord } from "../../runtime/store/migrations/shape.js";
import { completed, folderOf, modelOf } from "./compile-text.js";

/** What stands between « and » is there only in the spec with labels. */
const SPEC = `
types:
  detail: { label: { type: string«, label: { en: Name, zh: 名称 }» } }
records:
  book: {
    «label: { en: Volume, zh: 书 }, plural: Library,»
    fields: {
      label: { type: string, summary: true«, label: Spine» },
      stars: { enum: [1, 2]«, labels: { 1: Poor, 2: { zh: 好 } }» },
      kinds: { type: "string[]", enum: [constructor, b]«, labels: { constructor: A }» },
      lent: { type: boolean«, labels: { true: Out }» },
      details: "detail[]" } }
tools:
  add: { description: X., create: book }
  edit: { description: X., update: book }
  get: { description: X., read: book }
  list: { description: X., list: book, filters: { stars: { equals: stars } } }
permissions:
  roles: { clerk: { read: all«, label: { zh: 店员 }» } }
  switches: { deletes: { guards: delete«, label: Allow deletes» } }`;
const [LABELLED, PLAIN] = [SPEC.replace(/[«»]/g, ""), SPEC.replace(/«.*?»/g, "")];

test("labels reach the model, and plain text is English", () => {
  const { records, policy } = modelOf(LABELLED);
  expect(records[0]).toMatchObject({ label: { en: "Volume", zh: "书" }, plural: { en: "Library" } });
  expect(records[0]?.fields.properties).toMatchObject({
    label: { label: { en: "Spine" } },
    stars: { labels: { 1: { en: "Poor" }, 2: { zh: "好" } } },
    kinds: { labels: { constructor: { en: "A" } } },
    lent: { labels: { true: { en: "Out" } } },
    details: { items: { properties: { label: { label: { zh: "名称" } } } } },
  });
  expect(policy).toMatchObject({
    roleLabels: { clerk: { zh: "店员" } },
    switches: { deletes: { label: { en: "Allow deletes" } } },
  });
});

test("labels change nothing that is published or stored, and diff finds nothing", () => {
  const [labelled, plain] = [modelOf(LABELLED), modelOf(PLAIN)];
  expect(labelled.catalogue).toEqual(plain.catalogue);
  const [stored, storedPlain] = [labelled, plain].map(({ records }) =>
    records.map(({ hooks: _, ...record }) => storedRecord(record)),
  );
  expect(stored).toEqual(storedPlain);
  expect([...diffSpecs([plain], [labelled]), ...diffSpecs([labelled], [plain])]).toEqual([]);
});

test("explain gives a field's label", () => {
  const model = modelOf(LABELLED);
  const lines = readSpecLines(folderOf({ "spec.yaml": completed(LABELLED) }));
  expect(explainTool(model.tools[2] as ToolModel, ["clerk"], model, lines).fields[0]).toMatchObject({
    field: "book.label",
    label: { en: "Spine" },
    text: 'shown to clerk; labelled "Spine"',
  });
});
