import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { type Field, isScalarType, SCALAR_TYPES } from "../language/field.js";

/** What other languages call a type, and how a spec says it. */
const USUAL_WORDS = new Map(
  Object.entries({
    integer: ["int", "long", "bigint"],
    number: ["float", "double", "decimal"],
    string: ["str", "text", "varchar"],
    boolean: ["bool"],
    "a type with [] after it, such as string[]": ["array", "list"],
    "the name of a map of fields under types": ["object", "map"],
    "{ type: string, format: date-time }": ["datetime", "date-time", "timestamp"],
    "{ type: string, format: date }": ["date"],
    "{ type: string, format: uuid }": ["uuid"],
  }).flatMap(([usual, words]) => words.map((word) => [word, usual] as const)),
);

export function checkFieldTypes({ spec, fieldSets }: Draft, report: Reporter): void {
  const known = [...SCALAR_TYPES, ...Object.keys(spec.types ?? {})];
  for (const field of fieldSets.flatMap(({ fields }) => fields)) {
    const name = field.typeName;
    if (name === undefined) reportMissing(field, report);
    else if (!isScalarType(name) && !spec.types?.[name] && !report.isLost(["types", name])) {
      const usual = name.endsWith("?") ? `${field.name}?: ${name.slice(0, -1)}` : USUAL_WORDS.get(name.toLowerCase());
      report.atValue([...field.path, "type"], "unknown-type", { name, known, usual });
    }
  }
}

function reportMissing({ name, path, spec }: Field, report: Reporter): void {
  if (report.isLost([...path, "type"]) || report.isLost([...path, "enum"])) return;
  report.atKey(path, "missing-type", { field: name, reason: spec.enum ? ", and its enum mixes several" : "" });
}
