import fc from "fast-check";
import { VERBS } from "../../definition/policy.js";
import type { RecordDefinition } from "../../definition/record.js";
import type { Schema, Values } from "../../schema/schema.js";
import { fieldsOf, own } from "../../schema/schema.js";
import { validValues } from "../inputs/valid-values.js";
import { scaled } from "../oracle/compare.js";
import { mapped } from "../oracle/fields.js";
import type { TestedEntry, TestedRule, Viewer } from "../oracle/rules.js";
import { entryHolds, operandsOf, rowSchemaOf, rulesOnRows, valueAt } from "../oracle/rules.js";
import { creatorsValues } from "../oracle/writing.js";
import type { TestedTool } from "../tested.js";
import { oneInput } from "../tested.js";
import { fitsField } from "./claims.js";

const MOST_TRIED = 3000;

/** Values for the keys that some rules test. `undefined` is a missing one. */
export type Case = Values;

/** What can be varied: each key that the schema has. Any other keeps its value in `fixed`. */
export interface Ground {
  readonly rules: readonly TestedRule[];
  readonly schema: Schema;
  readonly fixed?: Values;
  /** How the values of all keys are compared, if `schema` lacks some. */
  readonly whole?: Schema;
}

/**
 * Values at, just inside and just outside each boundary, each in a case where that one entry decides: the rest of its
 * map holds, the rule's other maps fail, and the other rules hold. Those that pass every rule come first.
 */
export function decisiveCases(ground: Ground, viewer: Viewer): Case[] {
  const { rules, schema, whole = schema } = ground;
  const entries = rules.flatMap(({ test }) => test.flat());
  const keys = [...new Set(entries.map(({ key }) => key))];
  const options = keys.map((key) =>
    candidates(
      ground,
      key,
      entries.filter((entry) => entry.key === key),
      viewer,
    ),
  );
  const [met, cases] = [new Set<string>(), [] as Case[]];
  for (const choice of combinations(options.map(({ length }) => length))) {
    const values = Object.fromEntries(keys.map((key, at) => [key, options[at]?.[choice[at] ?? 0]]));
    const holding = new Set(
      entries.filter((entry) => entryHolds(entry, values[entry.key], valueAt(whole, {}, entry.key)[1], viewer)),
    );
    const passes = (flipped?: TestedEntry): boolean =>
      rules.every(({ test }) => test.some((all) => all.every((entry) => holding.has(entry) !== (entry === flipped))));
    const decisive = entries.filter((entry) => passes(entry) !== passes());
    const goals = decisive.map((entry) => `${entries.indexOf(entry)} ${choice[keys.indexOf(entry.key)]}`);
    if (cases.length > 0 && goals.every((goal) => met.has(goal))) continue;
    for (const goal of goals) met.add(goal);
    if (passes()) cases.unshift(values);
    else cases.push(values);
  }
  return cases;
}

export function casePasses({ rules, schema, whole = schema }: Ground, values: Case, viewer: Viewer): boolean {
  const holds = (entry: TestedEntry): boolean =>
    entryHolds(entry, values[entry.key], valueAt(whole, {}, entry.key)[1], viewer);
  return rules.every(({ test }) => test.some((entries) => entries.every(holds)));
}

function combinations(sizes: readonly number[]): number[][] {
  if (sizes.reduce((count, size) => count * size, 1) > MOST_TRIED)
    return fc.sample(fc.noBias(fc.tuple(...sizes.map((size) => fc.nat(size - 1)))), { seed: 0, numRuns: MOST_TRIED });
  return sizes.reduce<number[][]>(
    (all, size) => all.flatMap((start) => Array.from({ length: size }, (_, at) => [...start, at])),
    [[]],
  );
}

function candidates(
  { schema, fixed = {} }: Ground,
  key: string,
  entries: readonly TestedEntry[],
  viewer: Viewer,
): unknown[] {
  const [, field] = valueAt(schema, {}, key);
  if (!field.type) return [own(fixed, key)];
  const operands = entries.flatMap((entry) => operandsOf(entry, viewer)).filter((operand) => operand !== undefined);
  const near = [...operands.flatMap((operand) => around(field, operand)), ...(field.enum ?? []).slice(0, 8)];
  const fitting = [...new Set(near)].filter((value) => fitsField(field, value));
  const far = fc
    .sample(validValues(field), { seed: 0, numRuns: 10 })
    .filter((value) => !fitting.includes(value) && String(value).length < 100);
  const [first = ""] = key.split(".");
  const mayBeMissing = !schema.required?.includes(first) && own(schema.properties, first)?.default === undefined;
  return [...fitting, ...far.slice(0, fitting.length > operands.length ? 0 : 2), ...(mayBeMissing ? [undefined] : [])];
}

/** The value, and its nearest neighbours. */
function around({ type, format }: Schema, value: unknown): unknown[] {
  const steps = [0, -1, 1];
  if (format === "date-time") return steps.map((ms) => new Date(Date.parse(String(value)) + ms).toISOString());
  if (format === "decimal") {
    // A step that a floating-point number would lose.
    const spelt = (units: bigint): string =>
      `${units < 0n ? "-" : ""}${String(units)
        .replace("-", "")
        .padStart(25, "0")
        .replace(/\d{24}$/, ".$&")}`;
    return steps.map((step) => spelt(scaled(value, 24) + BigInt(step)));
  }
  if (typeof value === "number") return steps.map((step) => value + (type === "integer" ? step : step / 1024));
  if (typeof value === "boolean") return [value, !value];
  return [value, `${value} `, String(value).toUpperCase(), String(value).slice(0, -1)];
}

/** Arguments with a case's values put in. A list gets each as its one item. */
export function withCase(schema: Schema, args: Values, values: Case): Values {
  const set = (field: Schema, holder: unknown, [name, ...rest]: readonly string[], value: unknown): unknown => {
    if (field.items)
      return [
        set(field.items, [holder].flat()[0] ?? sampleOf(field.items), name === undefined ? [] : [name, ...rest], value),
      ];
    if (name === undefined) return value;
    const inner = own(field.properties, name) ?? field.additionalProperties;
    const object = { ...((holder ?? sampleOf(field)) as Values) };
    if (inner && value === undefined) delete object[name];
    else if (inner) object[name] = set(inner, own(object, name), rest, value);
    return object;
  };
  return Object.entries(values).reduce((all, [key, value]) => set(schema, all, key.split("."), value) as Values, args);
}

const sampleOf = (schema: Schema): unknown => fc.sample(validValues(schema), { seed: 0, numRuns: 1 })[0];

/** The rules that a call of a verb's tool meets in the rows of one of its records, and what of a row it can choose. */
export function groundOf(tool: TestedTool, record: RecordDefinition, viewer: Viewer): Ground {
  const whole = rowSchemaOf(record);
  if (tool.cell !== "create") {
    const keys = record.keys ?? [record.key];
    const properties = Object.fromEntries(fieldsOf(whole).filter(([name]) => !keys.includes(name)));
    const required = [...(whole.required ?? []), "createdAt", "updatedAt"];
    return {
      rules: rulesOnRows(viewer.rules, record.name, "read", tool.cell ?? "read"),
      schema: { properties, required },
      whole,
    };
  }
  const fixed = { ...mapped(record.fields.properties, (field) => field.default), ...creatorsValues(viewer, record) };
  return { rules: rulesOnRows(viewer.rules, record.name, "create"), schema: oneInput(tool), fixed, whole };
}

const passing = new Map<string, Case>();

/** Values that pass every rule on a record's rows, or as near as can be. */
export function passingCase(record: RecordDefinition, viewer: Viewer): Case {
  const rules = rulesOnRows(viewer.rules, record.name, ...VERBS);
  if (rules.length === 0) return {};
  const key = JSON.stringify([record.name, record.fields, rules, viewer.account, viewer.claims]);
  const known =
    passing.get(key) ?? decisiveCases({ rules, schema: record.fields, whole: rowSchemaOf(record) }, viewer)[0] ?? {};
  passing.set(key, known);
  return known;
}
