import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { DraftRecord } from "../language/record.js";
import { type DraftTool, writtenFields } from "../language/tool.js";

/** A tool's own arguments and result fields share one object with the names that the spec chooses. */
export function checkToolNameClashes({ tools }: Draft, report: Reporter): void {
  for (const tool of tools) {
    if (tool.verb === "list") checkFilterNames(tool, report);
    for (const record of tool.records) checkFieldNames(tool, record, report);
  }
}

function checkFilterNames({ name: tool, path, spec, mixed }: DraftTool, report: Reporter): void {
  for (const name of ["limit", "cursor", ...(mixed ? ["type"] : [])].filter((each) => spec.filters?.[each])) {
    report.atKey([...path, "filters", name], "reserved-name", {
      noun: "filter",
      name,
      taken: `an argument that ${tool} has already`,
    });
  }
}

function checkFieldNames(tool: DraftTool, record: DraftRecord, report: Reporter): void {
  const { verb, mixed, spec, path } = tool;
  if (verb === "update" && spec.clearable && writtenFields(tool, record).some(({ name }) => name === "clear")) {
    report.atKey([...path, "clearable"], "reserved-name", {
      noun: "field",
      name: "clear",
      taken: "the argument that clearable adds",
    });
  }
  if (verb === "search" && !mixed && record.key.name === "title" && record.title !== record.key) {
    report.atKey(path, "reserved-name", { noun: "key", name: "title", taken: `the title of each hit of ${tool.name}` });
  }
  if (verb !== "list" || !mixed) return;
  for (const [name, holder] of [
    ["type", undefined],
    ["id", record.key],
    ["title", record.title],
  ] as const) {
    const field = record.declared.byName.get(name);
    if (!field?.spec.summary || field === holder || report.isFlawed(field.path)) continue;
    const taken = `the ${name} that ${tool.name} gives each item, since it lists several records`;
    report.atKey([...field.path, "summary"], "reserved-name", { noun: "summary field", name, taken });
  }
}
