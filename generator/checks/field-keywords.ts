import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import { KEYWORDS } from "../keywords/all-keywords.js";
import type { Draft } from "../language/draft.js";
import { isTyped } from "../language/field.js";

/** A keyword that would be ignored is refused, since its author counts on it. */
export function checkFieldKeywords({ fieldSets }: Draft, report: Reporter): void {
  for (const set of fieldSets) {
    for (const field of set.fields.filter(isTyped)) {
      const owner = `${quote(field.name)}, a field of type ${field.spec.type ?? field.typeName} in ${set.owner}`;
      for (const { name: key, allowed } of KEYWORDS.filter(({ name }) => (field.spec[name] ?? false) !== false)) {
        const [belongs] = allowed?.find(([, applies]) => !applies(field, set)) ?? [];
        const at = [...field.path, key];
        if (belongs && !report.isFlawed(at)) report.atKey(at, "misplaced-key", { key, owner, belongs });
      }
    }
  }
}
