import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { MOST_FIELDS, MOST_LEVELS } from "../language/field.js";

/** A published schema has no `$ref`, so every type is written out wherever it is used. */
export function checkTypeExpansion({ typeCycles, fieldSets }: Draft, report: Reporter): void {
  for (const cycle of typeCycles) report.atKey(["types", ...cycle.slice(0, 1)], "recursive-type", { cycle });
  for (const { path, owner, size, depth } of fieldSets) {
    if (size > MOST_FIELDS) report.atKey(path, "type-too-large", { owner, limit: `${MOST_FIELDS} fields` });
    else if (depth > MOST_LEVELS) report.atKey(path, "type-too-large", { owner, limit: `${MOST_LEVELS} levels` });
  }
}
