import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { BUILT_IN_TYPES, type Field, isBuiltInType } from "../language/field.js";

/** What other languages call a type, and how a spec says it. */
const USUAL_WORDS = new Map(
  Object.entries({
    integer: ["int", "long", "bigint"],
    number: ["float", "double"],
    decimal: ["numeric", "money"],
    string: ["str", "text", "varchar"],
    boolean: ["bool"],
    "a type with [] after it, such as string[]": ["array", "list"],
    "object, with values for the type of its values": ["map", "dict", "record"],
    any: ["json", "unknown"],
    "{ type: string, format: date-time }": ["datetime", "date-time", "timestamp"],
    "{ type: string, format: date }": ["date"],
    "{ type: string, format: uuid }": ["uuid"],
  }).flatMap(([usual, words]) => words.map((word) => [word, usual] as const)),
);

export function checkFieldTypes({ spec, fieldSets, tools }: Draft, report: Reporter): void {
  for (const [tool, key] of tools.flatMap((tool) =>
    (["input", "output"] as const).map((key) => [tool, key] as const),
  )) {
    const name = tool.spec[key];
    if (typeof name !== "string" || spec.types?.[name] || report.isLost(["types", name])) continue;
    report.atValue([...tool.path, key], "unknown-type", {
      name,
      known: Object.keys(spec.types ?? {}),
      usual: undefined,
    });
  }
  const known = [...BUILT_IN_TYPES, ...Object.keys(spec.types ?? {})];
  for (const field of fieldSets.flatMap(({ fields }) => fields)) {
    const name = field.typeName;
    if (name === undefined) reportMissing(field, report);
    else if (!isBuiltInType(name) && !spec.types?.[name] && !report.isLost(["types", name])) {
      const usual = name.endsWith("?") ? `${field.name}?: ${name.slice(0, -1)}` : USUAL_WORDS.get(name.toLowerCase());
      report.atValue([...field.path, "type"], "unknown-type", { name, known, usual });
    }
  }
}

function reportMissing({ name, path, spec }: Field, report: Reporter): void {
  if (["type", "enum", "fields", "values", "anyOf"].some((key) => report.isLost([...path, key]))) return;
  report.atKey(path, "missing-type", { field: name, reason: spec.enum ? ", and its enum mixes several" : "" });
}
