import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import { ledBy } from "../keywords/all-keywords.js";
import type { Draft } from "../language/draft.js";
import { type Field, someField } from "../language/field.js";

/** Guards find these by a field's name, which nothing inside a map, a union or a list of lists has. */
const GUARDED = ledBy("secret", "html", "clip").flatMap(({ name, isGuard }) => (isGuard ? name : []));

/** No rule that protects a value may be written where it would not be enforced. */
export function checkMembers({ fieldSets, records }: Draft, report: Reporter): void {
  const ofTables = new Set([...records.values()].flatMap(({ spec, declared }) => (spec.table ? declared : [])));
  for (const set of fieldSets) {
    const { place, fields } = set;
    for (const field of fields) {
      if (field.members || field.lists > 1) checkUnguarded(field, report);
      // A column of ours holds one type, and could not tell the text "1" from the number.
      if (place !== "record" || ofTables.has(set) || field.lists > 0 || (field.typeName !== "any" && !field.spec.anyOf))
        continue;
      report.atKey(field.path, "unfit-field", {
        field: field.name,
        use: "a record's own field",
        reason: "has no single type",
        wanted: "one type for it, or put it inside an object",
      });
    }
  }
}

function checkUnguarded(field: Field, report: Reporter): void {
  const holder = field.spec.anyOf ? "a union" : field.lists > 1 ? "a list of lists" : "a map";
  for (const key of GUARDED) {
    const isGuarded = ({ spec, path }: Field): unknown => spec[key] && !report.isFlawed([...path, key]);
    if (someField([field], isGuarded))
      report.atKey(field.path, "unguarded-field", { key, field: quote(field.name), holder });
  }
}
