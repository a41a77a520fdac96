import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { findField, isOpenText } from "./field-use.js";

export function checkTitles({ records, tools }: Draft, report: Reporter): void {
  for (const { spec, path, declared, title } of records.values()) {
    const at = [...path, "titleField"];
    if (spec.titleField !== undefined) {
      const field = findField(spec.titleField, { declared }, at, report);
      if (field) isOpenText(field, "a title", at, report);
    } else if (title && !report.isLost(at)) {
      isOpenText(title, "a title, as it is until titleField names another", [...title.path, "secret"], report);
    }
  }
  for (const tool of tools.filter(({ demands }) => demands?.titles)) {
    for (const record of tool.records.filter(({ title, path }) => !title && !report.isFlawed(path))) {
      report.atKey(tool.path, "no-title", { tool: tool.name, record: record.name });
    }
  }
}
