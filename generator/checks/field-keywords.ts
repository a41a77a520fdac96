import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";
import { type Field, type FieldSet, isScalarType, isTyped } from "../language/field.js";
import type { FieldSpec } from "../language/field-spec.js";

interface Rule {
  readonly keywords: readonly (keyof FieldSpec)[];
  readonly belongs: string;
  readonly applies: (field: Field, set: FieldSet) => boolean;
}

const isText = ({ typeName }: Field): boolean => typeName === "string";

const RULES: readonly Rule[] = [
  {
    keywords: ["minLength", "maxLength", "pattern", "format", "notBlank", "html", "clip", "references"],
    belongs: "text, or a list of text",
    applies: isText,
  },
  {
    keywords: ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"],
    belongs: "numbers; text has minLength and maxLength",
    applies: ({ typeName }) => typeName === "integer" || typeName === "number",
  },
  { keywords: ["minItems", "maxItems"], belongs: "lists", applies: ({ lists }) => lists > 0 },
  { keywords: ["enum"], belongs: "text, numbers and booleans", applies: ({ typeName }) => isScalarType(typeName) },
  { keywords: ["fields"], belongs: "the types object and object[]", applies: ({ typeName }) => typeName === "object" },
  {
    keywords: ["values"],
    belongs: "an object without fields",
    applies: ({ typeName, spec }) => typeName === "object" && !spec.fields,
  },
  { keywords: ["anyOf"], belongs: "the types any and any[]", applies: ({ typeName }) => typeName === "any" },
  {
    keywords: ["default", "summary"],
    belongs: "a field with a name",
    applies: (_, { place }) => place !== "member",
  },
  {
    keywords: ["searchable"],
    belongs: "text, and objects with fields that hold text",
    applies: (field) => isText(field) || field.inner !== undefined,
  },
  {
    keywords: ["secret"],
    belongs: "text or, without a condition, numbers and booleans; in an object, mark the fields inside",
    applies: (field) => isText(field) || (isScalarType(field.typeName) && field.spec.secret === true),
  },
  {
    keywords: ["readOnly", "immutable", "references", "renamedFrom"],
    belongs: "a record's own fields",
    applies: (_, { place }) => place === "record",
  },
  {
    keywords: ["html"],
    belongs: "the fields of records and types, which are cleaned as they are stored",
    applies: (_, { place }) => place === "record" || place === "type",
  },
];

/** A keyword that would be ignored is refused, since its author counts on it. */
export function checkFieldKeywords({ fieldSets }: Draft, report: Reporter): void {
  for (const set of fieldSets) {
    for (const field of set.fields.filter(isTyped)) {
      const owner = `${quote(field.name)}, a field of type ${field.spec.type ?? field.typeName} in ${set.owner}`;
      for (const { keywords, belongs } of RULES.filter(({ applies }) => !applies(field, set))) {
        for (const key of keywords.filter((each) => (field.spec[each] ?? false) !== false)) {
          if (!report.isFlawed([...field.path, key]))
            report.atKey([...field.path, key], "misplaced-key", { key, owner, belongs });
        }
      }
    }
  }
}
