import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";

/** Each key of `labels` is a value that the field can have. */
export function checkLabels({ fieldSets }: Draft, report: Reporter): void {
  for (const { path, spec } of fieldSets.flatMap(({ fields }) => fields)) {
    if (report.isFlawed(path)) continue;
    const known = (spec.enum ?? [true, false]).map(String);
    for (const name of Object.keys(spec.labels ?? {}).filter((value) => !known.includes(value)))
      report.atKey([...path, "labels", name], "unknown-value", { name, known });
  }
}
