import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { someField } from "../language/field.js";

export function checkSearches({ tools }: Draft, report: Reporter): void {
  for (const tool of tools) {
    const searches =
      tool.demands?.searchableText || Object.values(tool.spec.filters ?? {}).some(({ matches }) => matches);
    if (!searches || report.isFlawed(["types"])) continue;
    for (const { name, path, spec, declared } of tool.records) {
      // An extension may index other text for a table.
      if (spec.table || report.isFlawed(path) || someField(declared.fields, (field) => field.spec.searchable)) continue;
      report.atKey(tool.path, "nothing-searchable", { tool: tool.name, record: name });
    }
  }
}
