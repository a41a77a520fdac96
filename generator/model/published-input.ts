import type { Scalar, Schema } from "../../runtime/schema/schema.js";
import { defined } from "./defined.js";
import { DEFAULT_MAX_LENGTH } from "./field-schema.js";

export const MASK = "****";

/** The formats that model providers take. One that they lack makes them refuse the whole list of tools. */
const PORTABLE_FORMATS = new Set("date time date-time duration email hostname ipv4 ipv6 uuid".split(" "));
const SHORT_FORMATS = new Set("date time date-time ipv4 ipv6 uuid".split(" "));

/** Lookaround, named groups, back-references and Unicode escapes, which providers' regex engines lack. */
const UNPORTABLE_PATTERN = /\(\?[=!<]|\\[pPu]\{|\\[1-9k]/;

/** A secret that is not text is published as text, since one type must hold its mask too. The server reads it back. */
const AS_TEXT: Readonly<Record<string, { readonly pattern: string; readonly noun: string }>> = {
  integer: { pattern: "^(-?\\d+|\\*{4})$", noun: "An integer" },
  number: { pattern: "^(-?\\d+(\\.\\d+)?|\\*{4})$", noun: "A number" },
  boolean: { pattern: "^(true|false|\\*{4})$", noun: "true or false" },
};

interface Published {
  readonly keywords: object;
  /** Sentences for the rules that the keywords leave out. */
  readonly rules: readonly (string | false | undefined)[];
}

/** The form of an input schema that every client accepts. In an update, a secret may be sent back as its mask. */
export function publishInput(schema: Schema, isUpdate: boolean): object {
  const value = schema.items ?? schema;
  const mayBeMask = isUpdate && schema.secret !== undefined;
  const { keywords, rules } = value.properties ? object(value, isUpdate) : mayBeMask ? maskable(value) : scalar(value);
  const stated = [...rules, mayBeMask && `${MASK} keeps the stored value.`].filter(Boolean).join(" ");
  const sentences = [schema.description, stated && schema.items ? `Each item: ${stated}` : stated].filter(Boolean);
  const isRetyped = mayBeMask && value.type !== "string";
  return defined({
    ...(schema.items
      ? { type: "array", items: keywords, minItems: schema.minItems, maxItems: schema.maxItems }
      : keywords),
    default: isRetyped ? undefined : schema.default,
    examples: isRetyped ? undefined : schema.examples,
    description: sentences.join(/[.!?。\s]$/.test(schema.description ?? "") ? " " : ". ") || undefined,
  });
}

function object({ properties = {}, required = [] }: Schema, isUpdate: boolean): Published {
  const needed = required.filter((name) => properties[name]?.default === undefined);
  const keywords = defined({
    type: "object",
    properties: Object.fromEntries(
      Object.entries(properties).map(([name, field]) => [name, publishInput(field, isUpdate)]),
    ),
    required: needed.length > 0 ? needed : undefined,
    additionalProperties: false,
  });
  return { keywords, rules: [] };
}

function scalar(schema: Schema): Published {
  const { type, minLength, maxLength, minimum, maximum, format = "", pattern = "" } = schema;
  // Some providers take an enum only of strings that are not empty.
  const hasEnum = type === "string" && !schema.enum?.includes("");
  const hasFormat = PORTABLE_FORMATS.has(format);
  const hasPattern = pattern !== "" && !UNPORTABLE_PATTERN.test(pattern.replaceAll("\\\\", "_"));
  const keywords = defined({
    type,
    enum: hasEnum ? schema.enum : undefined,
    minLength,
    maxLength: maxLength === DEFAULT_MAX_LENGTH && SHORT_FORMATS.has(format) ? undefined : maxLength,
    pattern: hasPattern ? pattern : undefined,
    format: hasFormat ? format : undefined,
    minimum,
    maximum,
  });
  const rules = [
    !hasEnum && enumRule(schema.enum),
    !hasFormat && formatRule(format),
    !hasPattern && patternRule(pattern),
  ];
  return { keywords, rules: [...rules, schema.notBlank && "Not blank."] };
}

/** Keeps only the keywords that the mask itself satisfies. */
function maskable(schema: Schema): Published {
  const { type = "string", minLength = 0, maxLength = MASK.length, minimum, maximum, format, pattern } = schema;
  const text = AS_TEXT[type];
  if (text) {
    const range = [minimum !== undefined && `At least ${minimum}.`, maximum !== undefined && `At most ${maximum}.`];
    const rules = [`${text.noun}, written as text.`, enumRule(schema.enum), ...range];
    return { keywords: { type: "string", pattern: text.pattern }, rules };
  }
  const { keywords, rules } = scalar({
    type,
    enum: schema.enum && [...new Set([...schema.enum, MASK])],
    minLength: minLength > MASK.length ? undefined : schema.minLength,
    maxLength: maxLength < MASK.length ? undefined : schema.maxLength,
    notBlank: schema.notBlank,
  });
  const lengths = [
    minLength > MASK.length && `At least ${minLength} characters.`,
    maxLength < MASK.length && `At most ${maxLength} characters.`,
  ];
  return { keywords, rules: [...rules, ...lengths, formatRule(format), patternRule(pattern)] };
}

function enumRule(values: readonly Scalar[] | undefined): string | undefined {
  return values && `One of ${values.map((value) => JSON.stringify(value)).join(", ")}.`;
}

function formatRule(format: string | undefined): string | undefined {
  return format && `Format: ${format}.`;
}

function patternRule(pattern: string | undefined): string | undefined {
  return pattern && `Must match /${pattern}/u.`;
}
