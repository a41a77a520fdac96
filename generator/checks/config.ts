import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";
import { isScalarType, isTyped } from "../language/field.js";

export function checkConfig({ config }: Draft, report: Reporter): void {
  for (const field of config?.fields.filter(isTyped) ?? []) {
    const { name, path, spec, typeName } = field;
    if (!isScalarType(typeName) || field.lists > 1) {
      report.atValue([...path, "type"], "bad-value", {
        owner: `The setting ${quote(name)}`,
        problem: `cannot be of type ${spec.type}.`,
        allowed: "string, integer, number or boolean, with [] after it for a list",
      });
    } else if (spec.secret && typeName !== "string") {
      const details = { key: "secret", owner: `${quote(name)}, which is not text`, belongs: "settings that are text" };
      report.atKey([...path, "secret"], "misplaced-key", details);
    } else if (spec.secret) {
      for (const key of (["default", "enum"] as const).filter((each) => spec[each] !== undefined)) {
        report.atKey([...path, key], "secret-exposed", { field: name, use: `written in the spec, under ${key}` });
      }
    }
  }
}
