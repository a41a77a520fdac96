import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";

export function checkReferences({ records }: Draft, report: Reporter): void {
  const known = [...records.keys()];
  for (const { name: field, path, spec } of [...records.values()].flatMap(({ declared }) => declared.fields)) {
    const name = spec.references;
    if (name === undefined) continue;
    const at = [...path, "references"];
    if (!records.has(name) && !report.isLost(["records", name])) report.atValue(at, "unknown-record", { name, known });
    if (spec.secret) report.atKey(at, "secret-exposed", { field, use: "a reference" });
  }
}
