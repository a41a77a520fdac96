import type { Reporter } from "../diagnostics/reporter.js";
import { quote, quoted } from "../diagnostics/wording.js";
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

/** A former value is gone from the enum, and its successor is in it. */
export function checkRenamedValues({ fieldSets }: Draft, report: Reporter): void {
  for (const { name, path, spec } of fieldSets.flatMap(({ fields }) => fields)) {
    const values = spec.enum ?? [];
    for (const [old, next] of Object.entries(report.isFlawed(path) ? {} : (spec.renamedValues ?? {}))) {
      const [at, owner] = [[...path, "renamedValues", old], `renamedValues of ${quote(name)}`];
      if (values.map(String).includes(old))
        report.atKey(at, "bad-value", {
          owner,
          problem: `names ${quote(old)}, which the enum still has.`,
          allowed: "only values that are gone",
        });
      else if (!values.includes(next))
        report.atValue(at, "bad-value", {
          owner,
          problem: `gives ${quote(next)}.`,
          allowed: `one of ${quoted(values)}`,
        });
    }
  }
}
