import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import { describeMistakes } from "./mistakes.js";
import { boundedAjv } from "./patterns/bounded-ajv.js";
import { withinBudget } from "./patterns/bounded-pattern.js";
import { fieldsOf, MASK, type Schema, type Values } from "./schema.js";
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
ajv.addKeyword({ keyword: "notBlank", type: "string", validate: (_: true, text: string) => text.trim() !== "" });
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
export function findMistakes(schema: Schema, value: unknown, direction: Direction, path = ""): string[] {
  const validate = compiled[direction].get(schema) ?? ajv.compile(rules(schema, direction));
  compiled[direction].set(schema, validate);
  return withinBudget(() => (validate(value) ? [] : describeMistakes(validate.errors ?? [], path)));
}

function rules(schema: Schema, direction: Direction): Values {
  const mayBeMask = direction !== "in" && schema.secret !== undefined;
  const unless = (allowed: unknown, otherwise: Values): Values => ({ if: { const: allowed }, else: otherwise });
  const own = schema.items
    ? listRules(schema, rules({ ...schema.items, clip: schema.clip, secret: schema.secret }, direction))
    : valueRules(schema, direction);
  const masked = mayBeMask && !schema.items ? unless(MASK, own) : own;
  const mayBeNull = direction === "out" ? schema.nullable : schema.keepNull;
  return mayBeNull ? unless(null, masked) : masked;
}

function listRules({ minItems, maxItems }: Schema, items: Values): Values {
  return defined({ type: "array", minItems, ...within({ maxItems }, { items }) });
}

function mapRules({ additionalProperties: values = {} }: Schema, direction: Direction): Values {
  const additionalProperties = rules(values, direction);
  if (direction === "out") return { type: "object", additionalProperties };
  const entries = { propertyNames: { storable: true }, additionalProperties };
  return { type: "object", ...within({ maxProperties: MOST_KEYS }, entries) };
}

function valueRules(schema: Schema, direction: Direction): Values {
  if (schema.anyOf) return { anyOf: schema.anyOf.map((variant) => rules(variant, direction)) };
  const { type, required, minLength, maxLength, pattern, format, notBlank, minimum, maximum } = schema;
  const { exclusiveMinimum, exclusiveMaximum } = schema;
  const common = { type, enum: schema.enum, const: schema.const, exclusiveMinimum, exclusiveMaximum };
  switch (type) {
    case undefined:
      return direction === "out" ? {} : { storableJson: MOST_LEVELS };
    case "object": {
      if (!schema.properties) return mapRules(schema, direction);
      const properties = Object.fromEntries(fieldsOf(schema).map(([name, field]) => [name, rules(field, direction)]));
      return defined({ type, properties, required, additionalProperties: false });
    }
    case "string": {
      if (direction === "out" && schema.clip !== undefined) return { type };
      const content = { pattern, format, notBlank: notBlank || undefined, storable: direction !== "out" || undefined };
      return defined({ ...common, minLength, ...within({ maxLength }, defined(content)) });
    }
    case "integer":
      // Past this range a number has already lost digits in JSON.parse.
      return defined({
        ...common,
        minimum: minimum ?? Number.MIN_SAFE_INTEGER,
        maximum: maximum ?? Number.MAX_SAFE_INTEGER,
      });
    default:
      return defined({ ...common, minimum, maximum });
  }
}

/** Runs the costly rules only on a value within its size bound, so that an oversized one is refused quickly. */
function within(bound: Values, costly: Values): Values {
  const size = defined(bound);
  if (Object.keys(size).length === 0) return costly;
  return { ...size, if: { not: size }, else: costly };
}

function defined(values: Values): Values {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined));
}
