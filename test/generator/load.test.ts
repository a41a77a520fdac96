import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { compileSpec } from "../../generator/compile-spec.js";
import { findSpecs, specFiles } from "../../generator/load/spec-files.js";
import { compileText, completed, folderOf, modelOf } from "./compile-text.js";

const codes = (path: string): string[] => compileSpec(path).diagnostics.map(({ code }) => code);

describe("finding files", () => {
  test("a spec is the YAML at any depth of its folder, but for hidden files and packages", () => {
    const names = ["b.yml", "Z.yaml", "a/c.yaml", ".git/d.yaml", "._b.yml", "node_modules/e.yaml", "notes.txt"];
    const folder = folderOf(Object.fromEntries(names.map((name) => [name, ""])));
    symlinkSync(folder, join(folder, "loop"), "junction");
    expect(specFiles(folder).map((file) => relative(folder, file))).toEqual(["Z.yaml", join("a", "c.yaml"), "b.yml"]);
    expect(findSpecs(folder)).toEqual([folder]);
  });

  test("a folder with no YAML of its own is a group", () => {
    const folder = folderOf({ "two/a.yaml": "", "one/a.yaml": "", "docs/a.md": "" });
    expect(findSpecs(folder)).toEqual([join(folder, "one"), join(folder, "two")]);
  });

  test.each([
    ["missing", "does not exist"],
    ["docs", "no YAML files"],
    ["blank.yaml", "empty"],
  ])("%s is no spec", (name, reason) => {
    const path = join(folderOf({ "docs/a.md": "", "blank.yaml": "# Nothing yet\n---\n" }), name);
    expect(findSpecs(path).flatMap((spec) => compileSpec(spec).diagnostics)).toMatchObject([
      { code: "no-spec", file: path, message: expect.stringContaining(reason) },
    ]);
  });

  test.skipIf(process.platform === "win32")("a broken link is reported, and not passed over", () => {
    const folder = folderOf({ "a.yaml": completed("") });
    symlinkSync(join(folder, "gone"), join(folder, "b.yaml"));
    expect(codes(folder)).toEqual(["unreadable-file"]);
  });

  test("a huge file is not parsed", () => {
    expect(codes(folderOf({ "a.yaml": "#".repeat(5 * 2 ** 20) }))).toEqual(["too-large"]);
  });
});

describe("decoding", () => {
  const instructions = 'café 你好 <meta charset="gbk">\nagain\n';
  const text = completed(
    `server:\n  name: a\n  version: 1.0.0\n  pipe: {}\n  instructions: |\n${instructions.replace(/^(?=.)/gm, "    ")}`,
  );

  test.each([
    ["UTF-8", Buffer.from(text)],
    ["a byte-order mark and CRLF", Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("reads %s", (_, bytes) => {
    expect(compileSpec(folderOf({ "a.yaml": bytes })).model?.catalogue.instructions).toBe(instructions);
  });

  test("points at the first byte that is not UTF-8", () => {
    const { diagnostics } = compileSpec(folderOf({ "a.yaml": Buffer.from(text, "latin1") }));
    expect(diagnostics).toMatchObject([{ code: "not-utf8", line: 6, column: 8, fix: "Save it as UTF-8." }]);
  });
});

describe("merging", () => {
  const more =
    "specVersion: 1\ntypes:\ntools: { other: { description: Other., handler: ../code/other.ts, needs: [] } }";

  test("joins files, and resolves a path against the file that names it", () => {
    const folder = folderOf({ "a.yaml": completed(""), "more/b.yaml": more });
    expect(compileSpec(folder).model?.tools.map(({ action }) => action)).toEqual([
      { verb: "handler", file: join(folder, "ping.ts") },
      { verb: "handler", file: join(folder, "code", "other.ts") },
    ]);
  });

  test("joins the documents of one file", () => {
    expect(modelOf(`${completed("")}---\n${more}`).tools.map(({ name }) => name)).toEqual(["ping", "other"]);
  });

  test("names both places of a name that two files define", () => {
    const folder = folderOf({ "a.yaml": completed(more), "b.yaml": more });
    expect(compileSpec(folder).diagnostics).toMatchObject([
      { code: "defined-twice", file: join(folder, "b.yaml"), line: 3, message: expect.stringContaining("a.yaml:3") },
    ]);
  });

  test("what an unreadable file may define is not called missing", () => {
    const tools = "tools: { get: { description: Get., read: book, colour: red } }";
    expect(codes(folderOf({ "a.yaml": "records: { book: [", "b.yaml": tools }))).toEqual([
      "yaml-syntax",
      "unknown-key",
    ]);
  });
});

describe("YAML", () => {
  test("a map's own keys win over merged ones, and earlier merges over later ones", () => {
    const { types } = modelOf(`types:
  t:
    a: &a { type: integer, minimum: 1, maximum: 2 }
    b: &b { type: integer, minimum: 0, description: B }
    c: { maximum: 9, <<: [*a, *b] }`);
    expect(types[0]?.schema.properties?.c).toEqual({ type: "integer", minimum: 1, maximum: 9, description: "B" });
  });

  test("a mistake in an anchored value is reported once, where it is written", () => {
    const { diagnostics } = compileText(`types:
  t:
    a: &a { type: string, maxLenght: 2, pattern: "(" }
    b: *a
    c: { <<: *a }`);
    expect(diagnostics.map(({ line, code }) => `${line} ${code}`)).toEqual(["3 unknown-key", "3 bad-pattern"]);
  });

  test("every list type that lacks its quotes is reported", () => {
    const { diagnostics } = compileText("types:\n  t:\n    a: { type: string[] }\n    b: { type: integer[] }");
    expect(diagnostics.map(({ line, column, fix }) => [line, column, fix])).toEqual([
      [3, 16, 'Write "string[]".'],
      [4, 16, 'Write "integer[]".'],
    ]);
  });

  test("keys are text, and may end in a question mark inside braces", () => {
    const { types } = modelOf("types: { t: { null: string, true?: string, on?: { enum: [no, 2025-11-25] } } }");
    expect(types[0]?.schema).toMatchObject({
      properties: { null: {}, true: {}, on: { enum: ["no", "2025-11-25"] } },
      required: ["null"],
    });
  });
});
