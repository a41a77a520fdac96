import { isDeepStrictEqual } from "node:util";
import type { Static } from "typebox/type";
import * as Type from "typebox/type";
import type { Filter } from "../../../runtime/definition/filter.js";
import type { Schema } from "../../../runtime/schema/schema.js";
import { hasExactlyOne } from "../../checks/exactly-one.js";
import { findField, isOpenScalar } from "../../checks/field-use.js";
import { checkValueFits, hasSoundRules } from "../../checks/value-fit.js";
import type { Reporter } from "../../diagnostics/reporter.js";
import type { Rename } from "../../diff/renames.js";
import { DECIMAL_LENGTH, DEFAULT_MAX_LENGTH } from "../../keywords/all-keywords.js";
import { keys, NAME, named, scalar, text } from "../../language/building-blocks.js";
import type { Field } from "../../language/field.js";
import { jsonType } from "../../language/field.js";
import type { DraftTool } from "../../language/tool.js";
import type { Path } from "../../load/tree.js";
import { defined } from "../../model/defined.js";
import { mapValues } from "../../model/schema-tree.js";
import { QUERY } from "./pages.js";

const COMPARISONS = ["equals", "in", "atLeast", "atMost"] as const;

const MOST_VALUES = 100;

export const FilterSpec = keys("An argument that narrows the list.", {
  description: text("Tells the model what the argument selects."),
  equals: text("Selects rows where this field equals the argument."),
  in: text("Selects rows where this field is one of the argument's values, which are a list."),
  atLeast: text("Selects rows where this field is the argument or more."),
  atMost: text("Selects rows where this field is the argument or less."),
  matches: Type.Unsafe<true>({ enum: [true], description: "Selects rows whose searchable text holds the argument." }),
  choices: named(
    "The argument's values, each with the rows that it selects.",
    { pattern: "^[^_\\s].{0,59}$", patternErrorMessage: "up to 60 characters, with no _ or space at the start" },
    named("The value that each of these fields must have. {} selects every row.", NAME, scalar("The field's value.")),
    { minProperties: 1 },
  ),
  default: text("The choice when the argument is left out."),
});
export type FilterSpec = Static<typeof FilterSpec>;

export function checkFilter(tool: DraftTool, filter: FilterSpec, path: Path, report: Reporter): void {
  if (!hasExactlyOne(filter, [...COMPARISONS, "matches", "choices"], path, report)) return;
  checkComparison(tool, filter, path, report);
  checkChoices(tool, filter, path, report);
}

function checkComparison(tool: DraftTool, filter: FilterSpec, path: Path, report: Reporter): void {
  for (const key of COMPARISONS) {
    const name = filter[key];
    if (name === undefined) continue;
    const [field] = comparable(tool, name, "a filter", [...path, key], report);
    if (key === "equals" || key === "in" || field?.typeName !== "boolean") continue;
    const details = { field: name, use: `a filter with ${key}`, reason: "is a boolean", wanted: "it with equals" };
    report.atValue([...path, key], "unfit-field", details);
  }
}

function checkChoices(tool: DraftTool, { choices, default: name }: FilterSpec, path: Path, report: Reporter): void {
  if (name !== undefined && !choices) {
    const details = { key: "default", owner: path.join("."), belongs: "a filter with choices" };
    report.atKey([...path, "default"], "misplaced-key", details);
  } else if (name !== undefined && choices && !choices[name] && !report.isLost([...path, "choices", name])) {
    report.atValue([...path, "default"], "unknown-choice", { name, known: Object.keys(choices) });
  }
  for (const [choice, values] of Object.entries(choices ?? {})) {
    for (const [column, value] of Object.entries(values)) {
      const at = [...path, "choices", choice, column];
      const fields = comparable(tool, column, "part of a filter's choice", at, report);
      // Among several records, a value need only be possible in one.
      const field = fields.find(({ spec }) => !spec.enum || spec.enum.includes(value)) ?? fields[0];
      if (field && hasSoundRules(field, report))
        checkValueFits(field, { what: "choice's value", value, path: at }, report);
    }
  }
}

/** The field of that name in each of the tool's records, or nothing unless it can be compared in all of them. */
export function comparable(tool: DraftTool, name: string, use: string, path: Path, report: Reporter): Field[] {
  const fields: Field[] = [];
  for (const record of tool.records) {
    const field = findField(name, record, path, report);
    if (!field || !isOpenScalar(field, use, path, report)) return [];
    const [first = field] = fields;
    if (first.typeName !== field.typeName || first.spec.format !== field.spec.format) {
      report.atValue(path, "mixed-types", { field: name, first: tool.records[0]?.name ?? "", second: record.name });
      return [];
    }
    fields.push(field);
  }
  return fields;
}

export function filterSchema(filter: FilterSpec, tool: DraftTool): Schema {
  const values = filterValues(filter, tool);
  const shape: Schema = filter.in ? { type: "array", items: defined(values), maxItems: MOST_VALUES } : values;
  return defined({ ...shape, description: filter.description, emptyIsAbsent: true });
}

function filterValues(filter: FilterSpec, { records }: DraftTool): Schema {
  if (filter.matches) return QUERY;
  if (filter.choices) return { type: "string", enum: Object.keys(filter.choices), default: filter.default };
  const name = filter.equals ?? filter.in ?? filter.atLeast ?? filter.atMost ?? "";
  const fields = records.flatMap((record) => record.columns.get(name) ?? []);
  const [{ typeName, spec } = { typeName: undefined, spec: {} }] = fields;
  const type = jsonType(typeName);
  if (typeName === "decimal") return { type, maxLength: DECIMAL_LENGTH, format: typeName };
  if (fields.every((field) => field.spec.enum))
    return { type, enum: [...new Set(fields.flatMap((field) => field.spec.enum ?? []))] };
  if (type !== "string") return { type };
  const maxLength = Math.max(...fields.map((field) => field.spec.maxLength ?? DEFAULT_MAX_LENGTH));
  return { type, maxLength, format: spec.references ? undefined : spec.format };
}

export function filterModel({ equals, in: among, atLeast, atMost, choices }: FilterSpec): Filter {
  if (equals) return { equals };
  if (among) return { in: among };
  if (atLeast) return { atLeast };
  if (atMost) return { atMost };
  return choices ? { choices: structuredClone(choices) } : { matches: true };
}

export function renamedFilter(filter: Filter, rename: Rename): Filter {
  if ("equals" in filter) return { equals: rename(filter.equals) };
  if ("in" in filter) return { in: rename(filter.in) };
  if ("atLeast" in filter) return { atLeast: rename(filter.atLeast) };
  if ("atMost" in filter) return { atMost: rename(filter.atMost) };
  if ("matches" in filter) return filter;
  return {
    choices: mapValues(filter.choices, (values) =>
      Object.fromEntries(Object.entries(values).map(([field, value]) => [rename(field), value])),
    ),
  };
}

/** A choice that is added or removed shows in the argument's enum. */
export function selectsOtherRows(was: Filter, now: Filter): boolean {
  if (!("choices" in was && "choices" in now)) return !isDeepStrictEqual(was, now);
  return Object.entries(now.choices).some(
    ([choice, rows]) => Object.hasOwn(was.choices, choice) && !isDeepStrictEqual(was.choices[choice], rows),
  );
}
