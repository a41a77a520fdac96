import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import { MASK } from "../text/mask.js";
import { DECIMAL, DECIMAL_BOUNDS, decimalKey, decimalText } from "./decimal.js";
import { RULES } from "./keywords.js";
import { describeMistakes, InvalidValues, type Mistake } from "./mistakes.js";
import { boundedAjv } from "./patterns/bounded-ajv.js";
import { withinBudget } from "./patterns/bounded-pattern.js";
import { fieldsOf, own, type Schema, type Values } from "./schema.js";
import { isStorable, STORABLE_JSON } from "./storable.js";

/** Text on its way in must be storable, and in an update a secret may be the mask. A result may also be cut or null. */
export type Direction = "in" | "update" | "out";

const ajv = boundedAjv(Ajv2020, {
  allErrors: true,
  ownProperties: true,
  verbose: true,
  strictTypes: false,
  meta: false,
  validateSchema: false,
});
for (const [keyword, { passes }] of Object.entries(RULES)) {
  if (passes) ajv.addKeyword({ keyword, validate: passes as (setting: unknown, value: unknown) => boolean });
}
for (const [name, holds] of Object.entries(DECIMAL_BOUNDS)) {
  const validate = (bound: number, text: string) =>
    !DECIMAL.test(text) || holds(decimalKey(text), decimalKey(decimalText(bound)));
  ajv.addKeyword({ keyword: `${name}:decimal`, type: "string", validate });
}
ajv.addKeyword({ keyword: "storable", type: "string", validate: (_: true, text: string) => isStorable(text) });
ajv.addKeyword(STORABLE_JSON);

const MOST_KEYS = 1000;
/** Much deeper, and writing a value as JSON would exhaust the stack. */
const MOST_LEVELS = 32;

const compiled: Record<Direction, WeakMap<Schema, ValidateFunction>> = {
  in: new WeakMap(),
  update: new WeakMap(),
  out: new WeakMap(),
};

/** Every way in which `value` breaks `schema`, in words that repeat none of its values. */
export function mistakesOf(schema: Schema, value: unknown, direction: Direction, path = ""): Mistake[] {
  const validate = compiled[direction].get(schema) ?? ajv.compile(rules(schema, direction));
  compiled[direction].set(schema, validate);
  return withinBudget(() => (validate(value) ? [] : describeMistakes(validate.errors ?? [], path)));
}

/** The same, as lines. */
export function findMistakes(schema: Schema, value: unknown, direction: Direction, path = ""): string[] {
  return mistakesOf(schema, value, direction, path).map(({ line }) => line);
}

/** Throws `invalid_arguments` with every mistake. */
export function assertValid(schema: Schema, value: unknown, direction: Direction, path = ""): void {
  const mistakes = mistakesOf(schema, value, direction, path);
  if (mistakes.length > 0) throw new InvalidValues(mistakes);
}

function rules(schema: Schema, direction: Direction): Values {
  const unless = (allowed: unknown, otherwise: Values): Values => ({ if: { const: allowed }, else: otherwise });
  const plain = valueRules(schema, direction);
  const masked = direction !== "in" && schema.secret !== undefined && !schema.items ? unless(MASK, plain) : plain;
  return (direction === "out" ? schema.nullable : schema.keepNull) ? unless(null, masked) : masked;
}

function valueRules(schema: Schema, direction: Direction): Values {
  const { type, anyOf, items, clip, secret, required, additionalProperties: values = {} } = schema;
  const isOut = direction === "out";
  if (anyOf) return { anyOf: anyOf.map((form) => rules(form, direction)) };
  if (items) return bounded(schema, { items: rules({ ...items, clip, secret }, direction) });
  if (schema.properties) {
    const properties = Object.fromEntries(fieldsOf(schema).map(([name, field]) => [name, rules(field, direction)]));
    return bounded(schema, { properties, ...(required && { required }), additionalProperties: false });
  }
  switch (type) {
    case undefined:
      return isOut ? {} : { storableJson: MOST_LEVELS };
    case "object": {
      const entries = { additionalProperties: rules(values, direction) };
      if (isOut) return bounded(schema, entries);
      return bounded({ ...schema, maxProperties: MOST_KEYS }, { propertyNames: { storable: true }, ...entries });
    }
    case "string":
      return isOut && clip !== undefined ? { type } : bounded(schema, isOut ? {} : { storable: true });
    case "integer": {
      // Past this range a number has already lost digits in JSON.parse.
      const { minimum = Number.MIN_SAFE_INTEGER, maximum = Number.MAX_SAFE_INTEGER } = schema;
      return bounded({ ...schema, minimum, maximum }, {});
    }
    default:
      return bounded(schema, {});
  }
}

/** The schema's own rules, and `contents`. What is costly waits for the size to pass, so a huge value fails quickly. */
function bounded(schema: Schema, contents: Values): Values {
  const [plain, size, costly]: [Values, Values, Values] = [{ type: schema.type }, {}, { ...contents }];
  for (const [keyword, setting] of Object.entries(schema)) {
    const rule = own(RULES, keyword);
    if (!rule || setting === undefined) continue;
    if (schema.format === "decimal" && own(DECIMAL_BOUNDS, keyword)) costly[`${keyword}:decimal`] = setting;
    else (rule.isSize ? size : rule.isCostly ? costly : plain)[keyword] = setting;
  }
  return Object.keys(size).length === 0
    ? { ...plain, ...costly }
    : { ...plain, ...size, if: { not: size }, else: costly };
}
