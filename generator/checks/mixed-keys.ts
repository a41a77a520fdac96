import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { isTyped } from "../language/field.js";

/** A tool over several records has one `id` for all of them. */
export function checkMixedKeys({ tools }: Draft, report: Reporter): void {
  for (const { path, records } of tools) {
    const [first, ...others] = records.filter(({ key }) => isTyped(key) && !report.isFlawed(key.path));
    const second = others.find(({ key }) => key.typeName !== first?.key.typeName);
    if (first && second) report.atKey(path, "mixed-types", { field: "id", first: first.name, second: second.name });
  }
}
