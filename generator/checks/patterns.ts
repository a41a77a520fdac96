import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";

export function checkPatterns({ fieldSets }: Draft, report: Reporter): void {
  for (const { name, path, spec } of fieldSets.flatMap(({ fields }) => fields)) {
    if (spec.pattern === undefined) continue;
    try {
      new RegExp(spec.pattern, "u");
    } catch (error) {
      // V8 repeats the whole pattern before its reason.
      const reason = (error as Error).message.split(": ").at(-1)?.toLowerCase() ?? "";
      report.atValue([...path, "pattern"], "bad-pattern", { field: name, reason });
    }
  }
}
