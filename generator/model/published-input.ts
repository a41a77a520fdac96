import type { Scalar, Schema } from "../../runtime/schema/schema.js";
import { defined } from "./defined.js";
import { description } from "./description.js";
import { DEFAULT_MAX_LENGTH } from "./field-schema.js";
import { formOf, standIn } from "./published-union.js";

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

/** Some providers take neither a list of types nor `nullable`, so only the description can say it. */
const TAKES_NULL = "May be null, which is not the same as leaving it out.";

interface Published {
  readonly keywords: Schema;
  /** Sentences for the rules that the keywords leave out. */
  readonly rules: readonly (string | false | undefined)[];
}

/** The form of an input schema that every client accepts. In an update, a secret may be sent back as its mask. */
export function publishInput(schema: Schema, isUpdate: boolean): object {
  const { keywords, rules } = published(schema, isUpdate, isUpdate && schema.secret !== undefined);
  const stated = [...rules, schema.keepNull && TAKES_NULL];
  const sentences = [schema.description, stated.filter(Boolean).join(" ")].filter(Boolean);
  // A default or an example is shown only under the type that it has.
  const shown = innermost(keywords).type === innermost(schema).type;
  const isTold = !shown && schema.default !== undefined && schema.secret === undefined;
  if (isTold) sentences.push(`Default: ${JSON.stringify(schema.default)}.`);
  return defined({
    ...keywords,
    default: shown ? schema.default : undefined,
    examples: shown ? schema.examples : undefined,
    description: description(sentences),
  });
}

function innermost(schema: Schema): Schema {
  return schema.items ? innermost(schema.items) : schema;
}

function published(schema: Schema, isUpdate: boolean, mayBeMask: boolean): Published {
  const { type, items, minItems, maxItems, anyOf, properties, additionalProperties } = schema;
  if (items) {
    const { keywords, rules } = published(items, isUpdate, mayBeMask);
    const stated = rules.filter(Boolean).join(" ");
    return {
      keywords: defined({ type, items: keywords, minItems, maxItems }),
      rules: [stated && `Each item: ${stated}`],
    };
  }
  if (anyOf) {
    const { keywords, rules } = published(standIn(anyOf), isUpdate, false);
    return { keywords, rules: [`Takes ${formOf(schema)}.`, ...rules] };
  }
  // No one type holds every value but text that spells it, which the server reads back.
  if (type === undefined) return { keywords: { type: "string" }, rules: ["Any JSON value, written as JSON text."] };
  if (properties) return object(schema, isUpdate);
  if (type === "object") return map(additionalProperties ?? {}, isUpdate);
  if (!mayBeMask) return scalar(schema);
  const { keywords, rules } = maskable(schema);
  return { keywords, rules: [...rules, `${MASK} keeps the stored value.`] };
}

function map(values: Schema, isUpdate: boolean): Published {
  const additionalProperties = (values.type ?? values.anyOf) ? publishInput(values, isUpdate) : true;
  return { keywords: { type: "object", additionalProperties } as Schema, rules: [] };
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
  return { keywords: keywords as object, rules: [] };
}

function scalar(schema: Schema): Published {
  const { type, minLength, maxLength, format = "", pattern = "" } = schema;
  const range = bounds(schema);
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
    ...range.keywords,
  });
  const rules = [
    !hasEnum && enumRule(schema.enum),
    !hasFormat && formatRule(format),
    !hasPattern && patternRule(pattern),
  ];
  return { keywords, rules: [...rules, ...range.rules, schema.notBlank && "Not blank."] };
}

/** Some providers lack the exclusive bounds. For a whole number an inclusive one says the same. */
function bounds({ type, minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below }: Schema): Published {
  const isWhole = type === "integer";
  const lowest =
    above === undefined ? minimum : Math.max(minimum ?? -Infinity, isWhole ? Math.floor(above) + 1 : above);
  const highest = below === undefined ? maximum : Math.min(maximum ?? Infinity, isWhole ? Math.ceil(below) - 1 : below);
  return {
    keywords: { minimum: lowest, maximum: highest },
    rules: isWhole ? [] : [above !== undefined && `More than ${above}.`, below !== undefined && `Less than ${below}.`],
  };
}

/** Keeps only the keywords that the mask itself satisfies. */
function maskable(schema: Schema): Published {
  const { type = "string", minLength = 0, maxLength = MASK.length, format, pattern } = schema;
  const text = AS_TEXT[type];
  if (text) {
    const {
      keywords: { minimum, maximum },
      rules: exclusive,
    } = bounds(schema);
    const range = [minimum !== undefined && `At least ${minimum}.`, maximum !== undefined && `At most ${maximum}.`];
    const rules = [`${text.noun}, written as text.`, enumRule(schema.enum), ...range, ...exclusive];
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
