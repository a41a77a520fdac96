import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { Field } from "../language/field.js";
import { type DraftTool, orderField } from "../language/tool.js";
import { COMPARISONS, type FilterSpec } from "../language/tool-spec.js";
import type { Path } from "../load/tree.js";
import { hasExactlyOne } from "./exactly-one.js";
import { findField, isOpenScalar } from "./field-use.js";
import { checkValueFits, hasSoundRules } from "./value-fit.js";

/** The order and the filters of each list. */
export function checkLists({ tools }: Draft, report: Reporter): void {
  for (const tool of tools.filter(({ verb }) => verb === "list")) {
    if (tool.spec.order !== undefined) comparable(tool, orderField(tool), "an order", [...tool.path, "order"], report);
    for (const [name, filter] of Object.entries(tool.spec.filters ?? {})) {
      const path = [...tool.path, "filters", name];
      if (!hasExactlyOne(filter, [...COMPARISONS, "matches", "choices"], path, report)) continue;
      checkComparison(tool, filter, path, report);
      checkChoices(tool, filter, path, report);
    }
  }
}

function checkComparison(tool: DraftTool, filter: FilterSpec, path: Path, report: Reporter): void {
  for (const key of COMPARISONS) {
    const name = filter[key];
    if (name === undefined) continue;
    const [field] = comparable(tool, name, "a filter", [...path, key], report);
    if (key === "equals" || field?.typeName !== "boolean") continue;
    const details = { field: name, use: `a filter with ${key}`, reason: "is a boolean", wanted: "it with equals" };
    report.atValue([...path, key], "unfit-field", details);
  }
}

function checkChoices(tool: DraftTool, { choices, default: name }: FilterSpec, path: Path, report: Reporter): void {
  if (name !== undefined && !choices) {
    report.atKey([...path, "default"], "misplaced-key", {
      key: "default",
      owner: path.join("."),
      belongs: "a filter with choices",
    });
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
function comparable(tool: DraftTool, name: string, use: string, path: Path, report: Reporter): Field[] {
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
