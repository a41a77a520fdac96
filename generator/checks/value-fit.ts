import { createContext, Script } from "node:vm";
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import formats from "ajv-formats";
import { DECIMAL } from "../../runtime/policy/terms.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { listOf, quote } from "../diagnostics/wording.js";
import { asValue, KEYWORDS, keywordsIn } from "../keywords/all-keywords.js";
import { type Field, isTyped, someField } from "../language/field.js";
import type { Path } from "../load/tree.js";
import { fieldSchema } from "../model/field-schema.js";
import { isNeeded, mapInner } from "../model/schema-tree.js";

const ajv = new Ajv({
  strictTypes: false,
  ownProperties: true,
  meta: false,
  validateSchema: false,
  code: { optimize: false },
});
formats.default(ajv).addFormat("decimal", DECIMAL);
for (const { name: keyword, validation } of KEYWORDS) if (validation) ajv.addKeyword({ ...validation, keyword });
ajv.addKeyword({
  keyword: "storable",
  type: "string",
  validate: (_: true, text: string) => text.isWellFormed() && !text.includes("\0"),
  error: { message: "must not hold NUL or a lone surrogate" },
});

const RULES = KEYWORDS.filter(({ on }) => on === "value" || on === "list");

/** Many fields have the same rules, and compiling is the costly part. */
const compiled = new Map<string, ValidateFunction>();

const MOST_MS = 1000;
const TOO_SLOW = "it takes too long to check against the pattern or format, so it almost surely does not match";
const RUN = new Script("run()");
const context = createContext();

/** For each check of a spec, the rules that have run out of time. No more values are held to them. */
const givenUp = new WeakMap<Reporter, Set<string>>();

export interface WrittenValue {
  /** What the value is to the field, such as its default. */
  readonly what: string;
  readonly value: unknown;
  readonly path: Path;
}

/** Whether the field's own rules are free of mistakes, so that a value can be held to them. */
export function hasSoundRules(field: Field, report: Reporter): boolean {
  const isFlawed = ({ path, inner }: Field): boolean =>
    KEYWORDS.some(({ name, on }) => on && report.isFlawed([...path, name])) ||
    (inner !== undefined && report.isFlawed(inner.path));
  return !someField([field], (each) => !isTyped(each) || isFlawed(each));
}

export function checkValueFits(field: Field, { what, value: written, path }: WrittenValue, report: Reporter): void {
  // JSON Schema bounds only numbers, and a number is near enough to hold a decimal to its bounds.
  const isDecimal =
    field.typeName === "decimal" && [written].flat().every((each) => DECIMAL.test(String(asValue(each, field))));
  const value = isDecimal ? (Array.isArray(written) ? written.map(Number) : Number(written)) : written;
  const rules = rulesOf(fieldSchema(isDecimal ? { ...field, typeName: "number" } : field, "incoming"));
  const key = JSON.stringify(rules);
  const validate = compiled.get(key) ?? ajv.compile(JSON.parse(key));
  compiled.set(key, validate);
  const slow = givenUp.get(report) ?? new Set();
  if (slow.has(key)) return;
  const fits = /"(pattern|format)":/.test(key) ? inTime(() => validate(value)) : validate(value);
  if (fits) return;
  if (fits === undefined) givenUp.set(report, slow.add(key));
  // A union's own error comes after those of its forms.
  const error = fits === false ? validate.errors?.at(-1) : undefined;
  const reason = error ? reasonOf(error) : TOO_SLOW;
  report.atValue(path, "value-breaks-schema", { what, value, field: field.name, reason });
}

/** A pattern may backtrack for years, and only a script's time limit interrupts it. */
function inTime(run: () => boolean): boolean | undefined {
  context.run = run;
  try {
    return RUN.runInContext(context, { timeout: MOST_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    return undefined;
  }
}

function rulesOf(schema: Schema): Schema {
  const { items, properties, additionalProperties, anyOf } = mapInner(schema, rulesOf);
  return {
    type: schema.type,
    ...Object.fromEntries(keywordsIn(schema, RULES).map(([{ name }, value]) => [name, value])),
    storable: schema.type === "string" || undefined,
    properties,
    items,
    anyOf,
    required: schema.required?.filter((name) => isNeeded(schema, name)),
    additionalProperties: properties ? false : additionalProperties,
  } as Schema;
}

function reasonOf({ instancePath, keyword, params, message }: ErrorObject): string {
  const subject = instancePath.slice(1).replaceAll("/", ".") || "it";
  if (keyword === "enum") return `${subject} must be one of ${listOf(params.allowedValues.map(quote))}`;
  if (keyword === "additionalProperties") return `${subject} has no field ${quote(params.additionalProperty)}`;
  if (keyword === "anyOf") return `${subject} must fit one of its forms`;
  if (keyword === "type") return `${subject} must be of type ${params.type}`;
  return `${subject} ${message}`;
}
