import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { Path } from "../load/tree.js";
import { bareName } from "../names.js";

interface Named {
  readonly name: string;
  readonly path: Path;
}

export function checkNameCollisions({ spec, fieldSets }: Draft, report: Reporter): void {
  const compare = (noun: string, all: readonly Named[], fold: (name: string) => string, where: string): void => {
    const seen = new Map<string, string>();
    for (const { name, path } of all) {
      const other = seen.get(fold(name));
      if (other === undefined) seen.set(fold(name), name);
      else if (fold(name) !== "") report.atKey(path, "name-collision", { noun, name, other, where });
    }
  };
  for (const noun of ["type", "record", "tool", "prompt"] as const) {
    const all = Object.keys(spec[`${noun}s`] ?? {}).map((name) => ({ name, path: [`${noun}s`, name] }));
    compare(noun, all, bareName, "as a file or TypeScript name, where case and punctuation are lost");
  }
  for (const { place, fields, owner } of fieldSets) {
    if (place === "record")
      compare("field", fields, (name) => name.toLowerCase(), "as an SQL name, where case is lost");
    else compare("field", fields, (name) => name, `in ${owner}`);
  }
}
