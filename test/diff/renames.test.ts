import { expect, test } from "vitest";
import { diffSpecs } from "../../generator/diff/diff-specs.js";
import { modelOf } from "../generator/compile-text.js";

/** `NAME` is the field that is renamed, and `FROM` is where it says so. No tool takes or returns it by its name. */
const SPEC = `
types:
  detail:
    kind: string
    value: { type: string, secret: { field: kind, is: [pin] }, summary: true }
records:
  shelf: { fields: { title: string } }
  book:
    titleField: NAME
    fields:
      NAME: { type: string, searchable: true, FROM }
      other?: string
      shelf?: { type: string, references: shelf }
      code?: { type: string, summary: true, secret: [{ field: NAME, is: [pin] }, { looksLike: credential }] }
      page?: { type: string, html: { field: NAME, mentions: [web] } }
      details?: { type: "detail[]", summary: true }
tools:
  edit: { description: X., update: book, fields: [shelf, code, page] }
  get: { description: X., read: book, fields: [code, details] }
  find: { description: X., search: book }
  list_any: { description: X., list: [book], order: NAME, filters: { is: { equals: NAME } } }
  list:
    description: X.
    list: book
    order: -NAME
    filters:
      is: { equals: NAME }
      from: { atLeast: NAME }
      to: { atMost: NAME }
      state: { choices: { all: {}, pins: { NAME: pin, other: x } } }
      which: { equals: id }
permissions: { roles: { reader: { read: all, update: all } } }`;

const OLD = SPEC.replaceAll("NAME", "kind").replace(", FROM", "");
const NEW = SPEC.replaceAll("NAME", "sort").replace("FROM", "renamedFrom: kind");

const changes = (before: string, after: string) =>
  diffSpecs([modelOf(before)], [modelOf(after)]).map(({ subject, message }) => `${subject}: ${message}`);

test("a renamed field changes no filter, choice, order, condition or title", () => {
  expect(changes(OLD, NEW)).toEqual([]);
  expect(changes(NEW, NEW)).toEqual([]);
});

test("a renamed window, or secret, breaks only the name in the result", () => {
  const windowed = OLD.replace("fields: [code, details] }", "fields: [page], window: page }");
  const renamed = windowed
    .replace("page?: {", "text?: { renamedFrom: page,")
    .replace("code, page]", "code]")
    .replace("[page], window: page", "[text], window: text");
  expect(changes(windowed.replace("code, page]", "code]"), renamed)).toEqual([
    "tool get: The result's page is removed.",
  ]);
  const secret = OLD.replace("code?: {", "pass?: { renamedFrom: code,").replaceAll(
    /\bcode(?=, (page|details))/g,
    "pass",
  );
  expect(changes(OLD, secret).filter((change) => !change.endsWith("code is removed."))).toEqual([]);
});

test("a renamed record changes no reference to it", () => {
  const renamed = OLD.replace("  shelf: {", "  rack: { renamedFrom: shelf,").replace(
    "references: shelf",
    "references: rack",
  );
  expect(changes(OLD, renamed)).toEqual([]);
});

test("a renamed key changes no filter", () => {
  const renamed = OLD.replace("    titleField", "    key: isbn\n    titleField").replace("equals: id", "equals: isbn");
  expect(changes(OLD, renamed).filter((change) => change.includes("filter"))).toEqual([]);
});

test.each([
  ["from: { atLeast: sort", "from: { atLeast: other", "tool list: The filter from now selects other rows."],
  ["sort: pin", "sort: key", "tool list: The filter state now selects other rows."],
  ["-sort", "sort", "tool list: Its order was -sort, and is now sort."],
  ["sort, mentions", "other, mentions", 'record book: page is no longer cleaned as html when sort mentions "web".'],
])("beside a rename, %s → %s is still found", (from, to, change) => {
  expect(changes(OLD, NEW.replace(from, to))).toEqual([change]);
});

test("a read of several records breaks only by the name in its result", () => {
  const reading = (spec: string) => spec.replace("read: book, fields: [code, details]", "read: [shelf, book]");
  expect(changes(reading(OLD), reading(NEW))).toEqual(["tool get: The result's item.kind is removed."]);
});
