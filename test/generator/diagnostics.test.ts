import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compileSpec } from "../../generator/compile-spec.js";
import { CATALOGUE } from "../../generator/diagnostics/catalogue.js";
import type { Diagnostic } from "../../generator/diagnostics/diagnostic.js";
import { renderDiagnostic } from "../../generator/diagnostics/render.js";
import { compileText } from "./compile-text.js";
import { MISTAKES } from "./mistakes.js";

test.each(MISTAKES)("%s is the only diagnostic, and says %s", (code, words, ...lines) => {
  const { model, diagnostics } = compileText(lines.join("\n"));
  expect(diagnostics).toMatchObject([{ code, message: expect.stringContaining(words) }]);
  expect(diagnostics[0]?.fix).not.toContain("undefined");
  expect(model === undefined).toBe(CATALOGUE[code].severity === "error");
});

test("every code has a case", () => {
  const aboutFiles = ["no-spec", "unreadable-file", "too-many-errors"];
  expect(new Set([...aboutFiles, ...MISTAKES.map(([code]) => code)])).toEqual(new Set(Object.keys(CATALOGUE)));
});

test("the manual lists every code, with its severity", () => {
  const rows = readFileSync("docs/diagnostics.md", "utf8").matchAll(/^\| `([a-z0-9-]+)` +\| (error|warning) +\|/gm);
  expect([...rows].map(([, code, severity]) => [code, severity])).toEqual(
    Object.entries(CATALOGUE).map(([code, { severity }]) => [code, severity]),
  );
});

test.each(readdirSync("test/cases/specs"))("%s has just the errors that it marks", (name) => {
  const file = `test/cases/specs/${name}`;
  const marks = readFileSync(file, "utf8")
    .split("\n")
    .flatMap((text, index) => {
      const word = /# error: (\S+)/.exec(text)?.[1];
      return word ? [{ severity: "error", file, line: index + 1, message: expect.stringContaining(word) }] : [];
    });
  expect(compileSpec(file).diagnostics).toMatchObject(marks);
});

test("a file that is wrong all through is checked only so far", () => {
  const { model, diagnostics } = compileText("a: 1\n".repeat(10_100));
  expect(model).toBeUndefined();
  expect(diagnostics).toHaveLength(10_001);
  expect(diagnostics.at(-1)?.code).toBe("too-many-errors");
});

test("names that no database keeps for itself, or that are no column of ours, get no warning", () => {
  const { diagnostics } = compileText(`records:
  box: { fields: { XMIN: number, oid: string, rowid: string, bounds: { fields: { xmin: number } } } }
  box_id_key: { fields: { a: string } }
  view: { table: boxes, fields: { xmin: integer } }`);
  expect(diagnostics).toEqual([]);
});

test("a pattern that backtracks without end is given up on, once for all of its examples", () => {
  const examples = Array.from({ length: 200 }, (_, n) => `Quarterly infrastructure maintenance window ${n}!`);
  const { diagnostics } = compileText(
    `types: { t: { a: { type: string, pattern: "^([a-zA-Z0-9]+ ?)*$", examples: ${JSON.stringify(examples)} } } }`,
  );
  expect(diagnostics).toMatchObject([{ code: "value-breaks-schema", message: expect.stringContaining("too long") }]);
});

test("mistakes of shape and of meaning come together, in reading order", () => {
  const { diagnostics } = compileText(`records:
  book:
    owned: maybe
    fields:
      pages: { type: integer, maximum: 5, default: 9, sumary: true }
tools:
  list_books: { description: List., list: book, order: page }
  get_book: { read: film }`);
  expect(diagnostics.map(({ line, column, code }) => `${line}:${column} ${code}`)).toEqual([
    "3:12 wrong-type",
    "5:52 value-breaks-schema",
    "5:55 unknown-key",
    "7:56 unknown-field",
    "8:3 missing-key",
    "8:21 unknown-record",
  ]);
});

describe("rendering", () => {
  const base: Diagnostic = {
    severity: "error",
    code: "bad-value",
    file: "a.yaml",
    line: 12,
    column: 4,
    message: "Wrong.",
    fix: "Mend it.",
  };

  test("shows the place, the line with a caret, and the fix", () => {
    expect(renderDiagnostic({ ...base, sourceLine: "a: b" })).toBe(
      "a.yaml:12:4: error bad-value: Wrong.\n  12 | a: b\n     |    ^\n  fix: Mend it.",
    );
  });

  test("allows for wide characters", () => {
    expect(renderDiagnostic({ ...base, sourceLine: "密码 b" })).toContain("\n     |      ^\n");
  });

  test("passes no control character to the terminal", () => {
    const text = renderDiagnostic({ ...base, file: "a\nb", message: "\u009b2J", sourceLine: "\u001b[2J\u202e" });
    expect(text.split("\n").map((line) => /[\p{Cc}\u202e]/u.test(line))).toEqual([false, false, false, false]);
  });

  test("shows only the part of a long line around the caret", () => {
    const sourceLine = `${"a".repeat(5000)}X${"a".repeat(5000)}`;
    const [, line = "", caret = ""] = renderDiagnostic({ ...base, column: 5001, sourceLine }).split("\n");
    expect(line.length).toBeLessThan(160);
    expect(line[caret.indexOf("^")]).toBe("X");
  });
});

test("a document that is no map is told every key that it may have", () => {
  expect(compileText("- a\n---").diagnostics.map(renderDiagnostic).join()).toContain(
    "specVersion, server, sources, services, types, records, tools, resources, prompts and permissions.",
  );
});

test.each([
  ["sqlite", "-- a\n/* b /* c */ ( SELECT 1 as n )"],
  ["postgres", "/* a /* b */ c */ select 1 as n"],
  ["mysql", "-- a\n# b\nwith t as (select 1 as n) select n from t"],
])("a select of %s may follow that database's comments", (kind, sql) => {
  const { diagnostics } = compileText(`sources: { db: { kind: ${kind}, url: db } }
tools: { ask: { description: Ask., source: db, sql: ${JSON.stringify(sql)}, needs: [], output: { n: integer } } }`);
  expect(diagnostics).toEqual([]);
});

test.each([
  'sources: { db: { kind: postgres, url: "postgres://me:hunter2@db/shop" } }',
  'sources: { db: { kind: postgres, url: "postgres://me:hunter2@db/shop", readOnli: true } }',
  'services: { api: { url: "ftp://me:hunter2@api.example" } }',
])("no diagnostic repeats the credential in %s", (line) => {
  const { diagnostics } = compileText(line);
  expect(diagnostics.map(({ code }) => code)).toContain("written-credential");
  expect(JSON.stringify(diagnostics)).not.toContain("hunter2");
});
