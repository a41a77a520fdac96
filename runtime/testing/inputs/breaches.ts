import fc from "fast-check";
import { followed, isRequired, type JsonSchema } from "./json-schema.js";
import { fitsText } from "./texts.js";
import { validValues } from "./valid-values.js";

const DEEPEST = 8;
const UNKNOWN = ["unheardOf", "__proto__"];
/** A limit beyond these cannot be passed in a message that a server would read. */
const LONGEST_TEXT = 3_000_000;
const LONGEST_LIST = 100_000;
/** Texts that go wrong only at their end, which is what stalls a matcher that backtracks. */
const NEAR_MISSES = ["a", "1"].map((unit) => `${unit.repeat(60)}!`);

/** One way to break one rule. */
export interface Breach {
  /** The names that lead to the field, which a refusal should mention. */
  readonly path: readonly string[];
  /** The keyword that is broken. */
  readonly rule: string;
  /** The value is "", which for an optional argument is no value and so no breach. */
  readonly isEmptyText?: boolean;
  /** Turns a valid value into one that breaks the rule. */
  apply(valid: unknown): unknown;
}

export interface BreachOptions {
  /** Adds the rules that a spec implies: no unknown name, and no NUL or lone surrogate in text, no number that loses digits. */
  readonly strict?: boolean;
  /** The arguments are an update's, which refuses "" for a text that may not be blank. */
  readonly isUpdate?: boolean;
  /** The names to add at the top level, where it is closed. */
  readonly unknown?: readonly string[];
}

/** Every rule of `root`, each broken in a way that no lenient reading repairs. */
export function breaches(
  root: JsonSchema,
  { strict = false, isUpdate, unknown = UNKNOWN }: BreachOptions = {},
): Breach[] {
  // A part of the root has none of its rules, and still needs its definitions.
  const { type: _a, properties: _b, required: _c, additionalProperties: _d, ...definitions } = root;
  const sample = (schema: JsonSchema): unknown =>
    fc
      .sample(validValues({ ...definitions, ...followed(schema, root) }), { seed: 0, numRuns: 5 })
      .reduce((a, b) => (JSON.stringify(a).length <= JSON.stringify(b).length ? a : b));

  const ofObject = (schema: JsonSchema, depth: number): Breach[] => {
    const isClosed = schema.additionalProperties === false || (strict && !schema.additionalProperties);
    const strays = (depth === 0 ? unknown : UNKNOWN).filter(
      (name) => isClosed && !Object.hasOwn(schema.properties ?? {}, name),
    );
    return [
      ...strays.map((name) => within(name, replaced("additionalProperties", 1))),
      ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) =>
        [...(isRequired(schema, name) ? [replaced("required", undefined)] : []), ...ofValue(field, depth + 1)]
          .filter(({ isEmptyText }) => !isEmptyText || isRequired(schema, name) || (isUpdate && depth === 0))
          .map((breach) => within(name, breach)),
      ),
    ];
  };

  const ofList = ({ items = {}, minItems = 0, maxItems = LONGEST_LIST }: JsonSchema, depth: number): Breach[] => {
    const list = (length: number): unknown[] => Array(length).fill(sample(items));
    return [
      ...(minItems > 0 ? [lazily("minItems", () => list(minItems - 1))] : []),
      ...(maxItems < LONGEST_LIST ? [lazily("maxItems", () => list(maxItems + 1))] : []),
      ...ofValue(items, depth + 1).map((breach) => ({
        ...breach,
        isEmptyText: false,
        apply: () => [breach.apply(undefined), ...list(Math.max(0, minItems - 1))],
      })),
    ];
  };

  const ofValue = (written: JsonSchema, depth: number): Breach[] => {
    const schema = followed(written, root);
    const { type } = schema;
    if (strict && isAnyJson(schema)) return lostNumbers((literal) => `[${literal}]`);
    if (typeof type !== "string" || depth > DEEPEST) return [];
    const wrongType = replaced("type", type === "string" ? { not: "text" } : "neither");
    if (type === "array") return [wrongType, ...ofList(schema, depth)];
    const bounds = strict && schema.format === "decimal" ? ofNumber(schema) : [];
    if (type === "string") return [wrongType, ...ofText(schema, strict), ...bounds];
    if (type !== "object")
      return [wrongType, ...ofNumber(schema), ...(strict && type === "number" ? lostNumbers(String) : [])];
    const { additionalProperties: values } = schema;
    if (strict && typeof values === "object" && isAnyJson(values))
      return [wrongType, ...lostNumbers((literal) => `{"a":{"b":${literal}}}`)];
    const inner = ofObject(schema, depth);
    return [wrongType, ...inner.map((breach) => ({ ...breach, apply: () => breach.apply(sample(schema)) }))];
  };

  return ofObject(root, 0);
}

function isAnyJson({ type, anyOf }: JsonSchema): boolean {
  return type === undefined && anyOf === undefined;
}

/** No client in JavaScript can send these but in the text that spells them. */
function lostNumbers(spell: (literal: string) => string): Breach[] {
  return ["1234567890123456789", "1e999"].map((literal) => replaced("exact numbers", spell(literal)));
}

function ofText(schema: JsonSchema, isStrict: boolean): Breach[] {
  const { minLength = 0, maxLength = LONGEST_TEXT, pattern, format } = schema;
  const padded = (text: string): string => text.padEnd(minLength, text);
  const breaking = (rule: string, alone: JsonSchema, texts = ["no such (thing", "?", "0"]): Breach[] =>
    texts
      .map(padded)
      .filter((text) => !fitsText(alone, text))
      .slice(0, 1)
      .map((text) => replaced(rule, text));
  return [
    ...(schema.enum ? breaking("enum", { enum: schema.enum }) : []),
    ...(pattern === undefined ? [] : breaking("pattern", { pattern })),
    ...(pattern && isStrict ? NEAR_MISSES.flatMap((text) => breaking("pattern", { pattern }, [text])) : []),
    ...(format === undefined ? [] : breaking("format", { format })),
    ...(minLength > (schema.emptyIsAbsent ? 1 : 0) ? [replaced("minLength", "😀".repeat(minLength - 1))] : []),
    ...(maxLength < LONGEST_TEXT ? [lazily("maxLength", () => "x".repeat(maxLength + 1))] : []),
    ...(schema.notBlank ? [replaced("notBlank", padded(" \t\u3000"))] : []),
    ...(isStrict ? [replaced("NUL", padded("\0")), replaced("lone surrogate", padded("\ud83d"))] : []),
  ];
}

function ofNumber(schema: JsonSchema): Breach[] {
  const { type, minimum, maximum, exclusiveMinimum, exclusiveMaximum } = schema;
  const numbers = schema.enum?.filter((value) => typeof value === "number") ?? [];
  const broken = {
    minimum: minimum === undefined ? undefined : minimum - 1,
    maximum: maximum === undefined ? undefined : maximum + 1,
    exclusiveMinimum,
    exclusiveMaximum,
    integer: type === "integer" ? Math.max(minimum ?? 0, 0) + 0.5 : undefined,
    enum: numbers.length > 0 ? Math.max(...numbers) + 1 : undefined,
  };
  // Far from zero, adding one may give the same number.
  return Object.entries(broken).flatMap(([rule, value]) =>
    value === undefined || Math.abs(value) > 2 ** 51 ? [] : replaced(rule, value),
  );
}

function replaced(rule: string, value: unknown): Breach {
  return { ...lazily(rule, () => value), isEmptyText: value === "" };
}

function lazily(rule: string, apply: () => unknown): Breach {
  return { path: [], rule, apply };
}

function within(name: string, { path, rule, apply }: Breach): Breach {
  return {
    path: [name, ...path],
    rule,
    apply(valid) {
      const others = Object.entries(valid as object).filter(([other]) => other !== name);
      const value = apply(undefined);
      return Object.fromEntries(value === undefined ? others : [...others, [name, value]]);
    },
  };
}
