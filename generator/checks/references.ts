import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";

export function checkReferences({ records }: Draft, report: Reporter): void {
  const known = [...records.keys()];
  for (const record of records.values()) {
    for (const { name: field, path, spec, typeName } of record.declared.fields) {
      const name = spec.references;
      if (name === undefined) continue;
      const [at, target] = [[...path, "references"], records.get(name)];
      if (!target && !report.isLost(["records", name])) report.atValue(at, "unknown-record", { name, known });
      if (spec.secret) report.atKey(at, "secret-exposed", { field, use: "a reference" });
      if (!target || report.isFlawed(path) || report.isFlawed([...target.path, "key"])) continue;

      const unfit = (reason: string, wanted: string): void =>
        report.atValue(at, "unfit-field", { field, use: `a reference to ${name}`, reason, wanted });
      if (target.keys.length !== 1)
        unfit(`holds one value, and ${name} has no single key`, "a record with a single key");
      else if (typeName === "integer" && target.key.typeName !== typeName)
        unfit("is an integer, and that key is not", "a record whose key has the field's type");
      else if (spec.onDelete && record.spec.source !== target.spec.source) {
        const details = {
          key: "onDelete",
          owner: `${quote(field)}, which refers to another database`,
          belongs: "references within one, where a delete is one transaction",
        };
        report.atKey([...path, "onDelete"], "misplaced-key", details);
      }
    }
  }
}
