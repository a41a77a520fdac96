import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { neededCells, resourceOf } from "../language/tool.js";
import type { Path } from "../load/tree.js";
import { checkUrl } from "./settings.js";

export function checkSources(draft: Draft, report: Reporter): void {
  const {
    records,
    tools,
    spec: { sources = {} },
  } = draft;
  for (const [name, { url }] of Object.entries(sources))
    if (url) checkUrl(url, ["sources", name, "url"], draft, report);
  for (const { spec, path } of records.values()) checkSourceName(spec.source, [...path, "source"], draft, report);
  for (const tool of tools) {
    for (const cell of neededCells(tool).filter((each) => !each.startsWith("read:"))) {
      const { source = "" } = records.get(resourceOf(cell))?.spec ?? {};
      if (sources[source]?.readOnly) report.atKey(tool.path, "read-only-source", { tool: tool.name, cell, source });
    }
  }
}

export function checkSourceName(
  name: string | undefined,
  path: Path,
  { spec: { sources = {} } }: Draft,
  report: Reporter,
): void {
  if (name !== undefined && !sources[name] && !report.isLost(["sources", name]))
    report.atValue(path, "unknown-source", { name, known: Object.keys(sources) });
}
