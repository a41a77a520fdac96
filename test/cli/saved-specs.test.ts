import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { compileSpec } from "../../generator/compile-spec.js";
import { emit } from "../../generator/emit/emit.js";
import { newFolder } from "../harness/folders.js";
import { GREET, NOTES } from "./project.js";

const CLEAN = { "greet.yaml": GREET, "notes.yaml": NOTES.replace("Save a note.", "Écris une idée déjà née.") };

function serverOf(files: Record<string, string | Buffer>, name = "project") {
  const inSpec = Object.entries(files).map(([path, content]) => [join(name, "spec", path), content]);
  const project = join(newFolder(Object.fromEntries(inSpec)), name);
  const { model, diagnostics } = compileSpec(join(project, "spec"));
  expect(diagnostics).toEqual([]);
  return model && emit(model, join(project, "generated/notes"));
}

const SAVED: Record<string, (text: string) => string | Buffer> = {
  "a byte-order mark": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "UTF-16, as PowerShell writes it": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "spaces at the ends of lines, and no last newline": (text) => text.replaceAll("\n", " \t\n").trimEnd(),
  "document marks and comments": (text) => `%YAML 1.2\n---\n# Größe\n${text}...\n`,
  "four spaces and double quotes": (text) => stringify(parse(text), { indent: 4, defaultStringType: "QUOTE_DOUBLE" }),
  "flush lists and single quotes": (text) =>
    stringify(parse(text), { indentSeq: false, defaultStringType: "QUOTE_SINGLE" }),
  "JSON with tabs": (text) => JSON.stringify(parse(text), null, "\t"),
};

const clean = serverOf(CLEAN);

test.each(Object.entries(SAVED))("a spec with %s gives the same server", (_, save) => {
  const saved = Object.entries(CLEAN).map(([name, text]) => [name, save(text)]);
  expect(serverOf(Object.fromEntries(saved))).toEqual(clean);
});

test("so does one in a folder with spaces and accents, among an editor's leavings", () => {
  const files = { "greet.yml": GREET, "notes.YAML": CLEAN["notes.yaml"], "._notes.yaml": "\0", "notes.yaml~": NOTES };
  expect(serverOf(files, "Mes idées (copie) #2")).toEqual(clean);
  expect(JSON.stringify(clean)).toContain("Écris une idée déjà née.");
});

test.each([
  [`\`\`\`yaml\n${NOTES}\`\`\`\n`, "Markdown code fence"],
  [NOTES.replace("owned: true", "owned:\u00a0true"), "no-break space"],
])("what was pasted along with a spec is named", (text, cause) => {
  expect(compileSpec(newFolder({ "notes.yaml": text })).diagnostics).toMatchObject([
    { message: expect.stringContaining(cause) },
  ]);
});
