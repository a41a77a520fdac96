import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import formats from "ajv-formats";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { listOf, quote } from "../diagnostics/wording.js";
import { type Field, isTyped, someField } from "../language/field.js";
import type { Path } from "../load/tree.js";
import { fieldSchema } from "../model/field-schema.js";

const ajv = new Ajv({
  strictTypes: false,
  ownProperties: true,
  meta: false,
  validateSchema: false,
  code: { optimize: false },
});
formats.default(ajv);
ajv.addKeyword({
  keyword: "notBlank",
  type: "string",
  validate: (applies: boolean, text: string) => !applies || text.trim() !== "",
  error: { message: "must not be blank" },
});
ajv.addKeyword({
  keyword: "storable",
  type: "string",
  validate: (_: true, text: string) => text.isWellFormed() && !text.includes("\0"),
  error: { message: "must not hold NUL or a lone surrogate" },
});

const RULES = `type enum minLength maxLength pattern format minimum maximum exclusiveMinimum exclusiveMaximum minItems
  maxItems notBlank`.split(/\s+/) as (keyof Schema)[];

/** Many fields have the same rules, and compiling is the costly part. */
const compiled = new Map<string, ValidateFunction>();

export interface WrittenValue {
  /** What the value is to the field, such as its default. */
  readonly what: string;
  readonly value: unknown;
  readonly path: Path;
}

/** Whether the field's own rules are free of mistakes, so that a value can be held to them. */
export function hasSoundRules(field: Field, report: Reporter): boolean {
  const isFlawed = ({ path, inner }: Field): boolean =>
    [...RULES, "fields", "values", "anyOf"].some((rule) => report.isFlawed([...path, rule])) ||
    (inner !== undefined && report.isFlawed(inner.path));
  return !someField([field], (each) => !isTyped(each) || isFlawed(each));
}

export function checkValueFits(field: Field, { what, value, path }: WrittenValue, report: Reporter): void {
  const rules = rulesOf(fieldSchema(field, "incoming"));
  const key = JSON.stringify(rules);
  const validate = compiled.get(key) ?? ajv.compile(JSON.parse(key));
  compiled.set(key, validate);
  // A union's own error comes after those of its forms.
  const error = validate(value) ? undefined : validate.errors?.at(-1);
  if (error) report.atValue(path, "value-breaks-schema", { what, value, field: field.name, reason: reasonOf(error) });
}

function rulesOf(schema: Schema): object {
  const { items, properties, additionalProperties, anyOf } = schema;
  const inner = properties && {
    properties: Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, rulesOf(field)])),
    required: schema.required?.filter((name) => properties[name]?.default === undefined),
  };
  return {
    ...Object.fromEntries(RULES.map((rule) => [rule, schema[rule]])),
    storable: schema.type === "string" || undefined,
    ...inner,
    items: items && rulesOf(items),
    anyOf: anyOf?.map(rulesOf),
    additionalProperties: properties ? false : additionalProperties && rulesOf(additionalProperties),
  };
}

function reasonOf({ instancePath, keyword, params, message }: ErrorObject): string {
  const subject = instancePath.slice(1).replaceAll("/", ".") || "it";
  if (keyword === "enum") return `${subject} must be one of ${listOf(params.allowedValues.map(quote))}`;
  if (keyword === "additionalProperties") return `${subject} has no field ${quote(params.additionalProperty)}`;
  if (keyword === "anyOf") return `${subject} must fit one of its forms`;
  if (keyword === "type") return `${subject} must be of type ${params.type}`;
  return `${subject} ${message}`;
}
