import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";
import { RateLimited } from "../../runtime/base/tool-error.js";
import { CHINESE } from "../../runtime/console/chinese/all-parts.js";
import { wordsOf } from "../../runtime/console/language.js";
import { CODES, FOR_PEOPLE } from "../../runtime/console/plain-words.js";
import { readMessage, templatesOf } from "../../runtime/console/sentences.js";
import { VERBS } from "../../runtime/definition/policy.js";
import { ruleRefusal } from "../../runtime/policy/rules.js";
import { RULES } from "../../runtime/schema/keywords.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { findMistakes } from "../../runtime/schema/validator.js";
import { HtmlTooDeep } from "../../runtime/text/html/nesting-limit.js";
import { CHINESE as NOVARA } from "../../servers/novara/console/words.js";
import { ROOT } from "../harness/folders.js";

/** The parts of the runtime whose messages can reach a page or the audit log. */
const HEARD =
  /^(access|actions|console|core|guards|records|services|sources|vault|mcp\/(served|http\/origin)|store\/(dialects|fit|work))/;
/** Of those, what speaks only to a terminal, or in JSON. */
const UNHEARD = /^(console\/(api|listener|plain-words)|store\/dialects\/(tls-options|postgres-tls|remote)\.ts)/;

interface Said {
  readonly file: string;
  /** With a 1 for whatever is filled in. */
  readonly text: string;
  readonly to: "t" | "caller" | "other";
}

function textsOf(node: ts.Node): string[] {
  const joined = (starts: string[], ends: string[]) => starts.flatMap((start) => ends.map((end) => start + end));
  const filling = (inner: ts.Node) => (textsOf(inner).length > 0 ? textsOf(inner) : ["1"]);
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isIdentifier(node) && ts.isTemplateSpan(node.parent)) return constantOf(node);
  if (ts.isConditionalExpression(node)) return [...textsOf(node.whenTrue), ...textsOf(node.whenFalse)];
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken)
    return joined(textsOf(node.left), textsOf(node.right));
  if (!ts.isTemplateExpression(node)) return [];
  return node.templateSpans.reduce(
    (starts, { expression, literal }) => joined(joined(starts, filling(expression)), [literal.text]),
    [node.head.text],
  );
}

/** The texts of the constant that fills a template, if it is declared in a block around it. */
function constantOf({ text, parent }: ts.Identifier): string[] {
  for (let around: ts.Node | undefined = parent; around; around = around.parent) {
    const statements = ts.isBlock(around) || ts.isSourceFile(around) ? [...around.statements] : [];
    const declared = statements.filter(ts.isVariableStatement).flatMap((each) => each.declarationList.declarations);
    const value = declared.find(({ name }) => name.getText() === text)?.initializer;
    if (value) return ts.isNumericLiteral(value) ? [value.getText()] : textsOf(value);
  }
  return [];
}

function saidIn(folder: string): Said[] {
  const files = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" });
  return files.flatMap((file) => {
    if (!/\.(hbs|ts)$/.test(file) || /^(testing|console\/chinese)\/|^words\.ts/.test(file)) return [];
    const source = readFileSync(join(ROOT, folder, file), "utf8");
    if (file.endsWith(".hbs"))
      return [...source.matchAll(/[{(]t "([^"]+)"/g)].map(([, text = ""]): Said => ({ file, text, to: "t" }));
    const said: Said[] = [];
    const visit = (node: ts.Node, to: Said["to"]): void => {
      // What fills a template is part of that message, and no message itself.
      if (ts.isVariableDeclaration(node) && source.includes(`\${${node.name.getText()}}`)) to = "other";
      const texts = textsOf(node);
      said.push(...texts.map((text) => ({ file, text, to })));
      if (texts.length > 0 && !ts.isTemplateExpression(node)) return;
      const callee = ts.isCallExpression(node) || ts.isNewExpression(node) ? node.expression.getText() : "";
      const isForLog = /^(\w*(?<!Tool|Field)Error|(.*\.)?log)$/.test(callee) || to === "other" || texts.length > 0;
      node.forEachChild((child) => {
        const isFirst = ts.isCallExpression(node) && child === node.arguments[0];
        const isLabel = ts.isPropertyAssignment(node) && /^(label|hint)$/.test(node.name.getText());
        const isForT = (isFirst && /(^|\.)t$/.test(callee)) || (isLabel && /console/.test(folder + file));
        visit(child, isForT && textsOf(child).length > 0 ? "t" : isForLog ? "other" : "caller");
      });
    };
    visit(ts.createSourceFile(file, source, ts.ScriptTarget.Latest, true), "caller");
    return said;
  });
}

const RUNTIME = saidIn("runtime");
const TEMPLATES = templatesOf([...Object.keys(FOR_PEOPLE), ...Object.keys(CHINESE)]);
const placeholders = (text: string) => [...new Set(text.match(/\{\w+\}/g))].sort();

/** Whole sentences in the source, and those that the runtime puts together. */
const MESSAGES = [
  ...RUNTIME.filter(({ file, to }) => to === "caller" && HEARD.test(file) && !UNHEARD.test(file))
    .map(({ text }) => text.replace(/\. 1$/, "."))
    // A template that is filled from a table, or only by a mistake in an extension's code.
    .filter((text) => !/^(A 1's id|There is no record 1\.)/.test(text))
    .filter((text) => /^[A-Z][a-zA-Z']* .*(\.|: 1)$/.test(text) && !/\{\w+\}/.test(text)),
  ...["calls", "failed sign-ins", "new tokens", "wrong passwords"].flatMap((what) =>
    [1000, 600_000].map((waitMs) => new RateLimited(what, waitMs).message),
  ),
  ...["string", "integer", "number", "boolean", "array", "object"].flatMap((type) =>
    findMistakes({ type } as Schema, null, "in", "a").map((mistake) => `${mistake}.`),
  ),
  ...["create such a", "update such a", "update this", "delete this"].map((deed) =>
    ruleRefusal({ name: "own" }, `you to ${deed} deal`),
  ),
  'Write a list as JSON, as in ["a", "b"].',
  ...["a: is required.", "a: cannot be both set and in clear.", `a: ${new HtmlTooDeep().message}`, "and 2 more."],
  ...Object.entries(RULES).flatMap(([name, { must }]) =>
    (name === "enum" ? [["a"]] : [1, 2]).map((setting) => `a: must ${must(setting as never)}.`),
  ),
];

it.each([
  ["runtime", CHINESE],
  ["servers/novara/console", { ...CHINESE, ...NOVARA }],
])("has Chinese for every text that %s gives to t", (folder, words) => {
  const used = (folder === "runtime" ? RUNTIME : saidIn(folder)).filter(({ to }) => to === "t");
  expect(used.length).toBeGreaterThan(10);
  expect(used.filter(({ text }) => !words[text] && text !== "{label}")).toEqual([]);
  for (const [english, chinese] of Object.entries(words)) expect(placeholders(chinese)).toEqual(placeholders(english));
});

it("has Chinese for every message of the runtime that can reach a console", () => {
  expect(MESSAGES.length).toBeGreaterThan(100);
  const readings = MESSAGES.flatMap((message) => readMessage(message, TEMPLATES));
  const heard = [...readings.map(({ words }) => words), ...Object.keys(FOR_PEOPLE), ...Object.values(CODES).flat()];
  expect([...new Set(heard.map((words) => FOR_PEOPLE[words] ?? words))].filter((w) => w && !CHINESE[w])).toEqual([]);
});

it("has no Chinese that nothing uses", () => {
  const matched = MESSAGES.flatMap((message) => readMessage(message, TEMPLATES)).map(({ words }) => words);
  const used = new Set([...RUNTIME.map(({ text }) => text), ...matched, ...VERBS.map(wordsOf)]);
  expect(Object.keys(CHINESE).filter((words) => !used.has(words))).toEqual([]);
});
