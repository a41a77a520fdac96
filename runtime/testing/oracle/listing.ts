import type { Filter } from "../../definition/filter.js";
import type { RecordDefinition } from "../../definition/record.js";
import { fieldsOf, isValues, own, pick, type Schema, type Values } from "../../schema/schema.js";
import { isVisible, type RawRow } from "../rig/rows.js";
import type { TestedTool } from "../tested.js";
import type { Attempt } from "../trial.js";
import { compareAs } from "./compare.js";
import { applies } from "./conditions.js";
import { textRuns } from "./html.js";
import { reachedRecords } from "./matrix.js";
import { rowSchemaOf } from "./rules.js";
import { formFor, masked, projected } from "./view.js";

/** The spec does not say whether a query is found across an HTML tag. */
type Match = "yes" | "maybe" | "no";

const SORTED_CODE_POINTS = 255;

export interface Listed {
  readonly row: RawRow;
  readonly isCertain: boolean;
}

/** Every row that a list or search should give over all its pages, in order. Equal keys come in any order. */
export function listed(call: Attempt): Listed[] {
  const { tool, input, usable, before } = call;
  const records = reachedRecords(tool, input.type, usable);
  const filters = Object.entries(tool.filters ?? {});
  return before
    .filter((row) => records.includes(row.record) && isVisible(row, call))
    .flatMap((row) => {
      const matches = filters.flatMap(([name, filter]) => passes(row, filter, own(input, name)));
      return matches.includes("no") ? [] : { row, isCertain: !matches.includes("maybe") };
    })
    .sort((a, b) => inOrder(call, a.row, b.row));
}

export function orderOf({ tool, input }: Attempt): string {
  const [{ table, fields, key, keys = [key] }] = tool.records as [RecordDefinition];
  const isPlain = ([, { type = "object", secret }]: [string, Schema]): boolean => !secret && !/array|object/.test(type);
  const usual =
    !table || own(fields.properties, "createdAt") ? "-createdAt" : (keys[0] ?? fieldsOf(fields).find(isPlain)?.[0]);
  return String((tool.orders && input.order) ?? tool.order ?? usual);
}

export function inOrder(call: Attempt, a: RawRow, b: RawRow): number {
  const order = orderOf(call);
  const name = order.replace(/^-/, "");
  const [first, second] = [a, b].map(({ values }) => {
    const value = own(values, name);
    return typeof value === "string" ? [...value].slice(0, SORTED_CODE_POINTS).join("") : value;
  });
  if (first === undefined || second === undefined) return Number(first === undefined) - Number(second === undefined);
  return compareAs(fieldOf(a, name), first, second) * (name === order ? 1 : -1);
}

export function comparedField(filter: Filter): string {
  return String(Object.values(pick(filter, ["equals", "in", "atLeast", "atMost"])));
}

/** The row as an item of the tool's result, but for a hit's snippet. */
export function itemOf(tool: TestedTool, { record, id, values }: RawRow): Values {
  const title = String(own(values, record.titleField ?? "") ?? id);
  const fixed = tool.isMixed ? { type: record.name, id, title } : tool.returns === "hits" ? { title } : {};
  return projected(formFor(tool.output?.properties?.items?.items, record.name), {
    ...masked(record.fields, values),
    ...fixed,
  });
}

function passes(row: RawRow, filter: Filter, wanted: unknown): Match | Match[] {
  if (wanted === undefined) return "yes";
  if ("matches" in filter) {
    const words = wordsOf(String(wanted));
    return words.length === 0 ? "no" : words.map((word) => finds(row, word));
  }
  const against = (name: string, value: unknown): number => {
    const stored = own(row.values, name);
    return stored === undefined ? Number.NaN : compareAs(fieldOf(row, name), stored, value);
  };
  if ("equals" in filter) return against(filter.equals, wanted) === 0 ? "yes" : "no";
  if ("in" in filter) return (wanted as unknown[]).some((each) => against(filter.in, each) === 0) ? "yes" : "no";
  if ("atLeast" in filter) return against(filter.atLeast, wanted) >= 0 ? "yes" : "no";
  if ("atMost" in filter) return against(filter.atMost, wanted) <= 0 ? "yes" : "no";
  const choice = Object.entries(own(filter.choices, String(wanted)) ?? {});
  return choice.every(([name, value]) => against(name, value) === 0) ? "yes" : "no";
}

function fieldOf({ record }: RawRow, name: string): Schema {
  return own(rowSchemaOf(record).properties, name) ?? {};
}

const SPELLED: Values = { Æ: "AE", Đ: "D", Ð: "D", Ħ: "H", Ł: "L", Ø: "O", Œ: "OE", Þ: "TH" };

/** A text as search compares it: without case, and without accents in Latin, in Greek and on ё. */
export function plain(text: string): string {
  return [...text.normalize("NFC").toLowerCase().toUpperCase()]
    .flatMap((letter) => (/[\p{sc=Latin}\p{sc=Greek}Ё]/u.test(letter) ? [...letter.normalize("NFD")] : letter))
    .map((letter) => SPELLED[letter] ?? letter.replace(/[\u0300-\u036f]/, ""))
    .join("");
}

/** The first 16 words, and whatever follows them as one phrase. */
function wordsOf(query: string): string[] {
  const [, first = "", rest = ""] = /^((?:\S+\s*){0,16})(.*)/s.exec(plain(query).trim()) ?? [];
  return [...first.split(/\s+/), rest].filter((word) => word !== "");
}

/** What a hit's snippet must hold: the whole query where a plain text has it, and otherwise its first word. */
export function quoted(row: RawRow, query: string): string {
  const whole = plain(query).trim();
  return textsOf(row).texts.some((text) => text.includes(whole)) ? whole : (wordsOf(query)[0] ?? "");
}

export interface SearchableText {
  readonly text: string;
  readonly isHtml: boolean;
}

export function searchable(schema: Schema, values: Values, isInside = false): SearchableText[] {
  return fieldsOf(schema).flatMap(([name, field]) => {
    const isSearchable = field.searchable ?? isInside;
    return (applies(field.secret, values) ? [] : [own(values, name)].flat()).flatMap((text) => {
      if (isValues(text)) return searchable(field.items ?? field, text, isSearchable);
      return typeof text === "string" && isSearchable ? { text, isHtml: applies(field.html, values) } : [];
    });
  });
}

const searched = new WeakMap<RawRow, { readonly texts: string[]; readonly html: string[][] }>();

function textsOf(row: RawRow) {
  const all = searched.has(row) ? [] : searchable(row.record.fields, row.values);
  const known = searched.get(row) ?? {
    texts: all.flatMap(({ text, isHtml }) => (isHtml ? [] : plain(text))),
    html: all.flatMap(({ text, isHtml }) => (isHtml ? [textRuns(text)] : [])),
  };
  searched.set(row, known);
  return known;
}

function finds(row: RawRow, word: string): Match {
  const { texts, html } = textsOf(row);
  if (texts.some((text) => text.includes(word))) return "yes";
  // A tag between a letter and its mark changes what the two are.
  const isInRun = (run: string): boolean => plain(run).includes(word);
  if (!/\s/.test(word) && html.some((runs) => runs.some(isInRun) && isInRun(runs.join("")))) return "yes";
  const squeezed = (text: string): string => text.normalize("NFD").replace(/\s/g, "");
  return html.some((runs) => squeezed(plain(runs.join(""))).includes(squeezed(word))) ? "maybe" : "no";
}
