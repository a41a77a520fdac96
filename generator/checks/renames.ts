import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { Path } from "../load/tree.js";

interface Renamable {
  readonly name: string;
  readonly path: Path;
  readonly spec: { readonly renamedFrom?: string };
}

export function checkRenames({ records }: Draft, report: Reporter): void {
  checkAmong([...records.values()], report);
  for (const record of records.values()) checkAmong([...record.columns.values()], report);
}

/** Stored data can go to one place only. */
function checkAmong(all: readonly Renamable[], report: Reporter): void {
  const claims = new Map(all.map(({ name }) => [name, "still exists"]));
  for (const { name, path, spec } of all) {
    const from = spec.renamedFrom;
    if (from === undefined) continue;
    const reason = claims.get(from);
    if (reason) report.atValue([...path, "renamedFrom"], "bad-rename", { from, reason });
    else claims.set(from, `is also the former name of ${name}`);
  }
}
