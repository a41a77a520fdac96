import type { ErrorObject } from "ajv";
import { shorten } from "../text/code-points.js";
import { isLostNumber } from "../text/json.js";
import { nameHint } from "./name-hint.js";
import { ranOutOn } from "./patterns/bounded-pattern.js";
import { childPath } from "./walk.js";

const MOST_MISTAKES = 50;

const LOST_NUMBER = "must be a number that can be kept exactly (where text is allowed, send it as text)";

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  integer: "an integer",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

const FORMAT_EXAMPLES: Record<string, string> = {
  "date-time": "2026-01-31T09:30:00Z",
  date: "2026-01-31",
  uri: "https://example.org/page",
};

/** Turns Ajv's errors into lines that give a path and what is allowed there. */
export function describeMistakes(errors: readonly ErrorObject[], root: string): string[] {
  const own = errors.filter((error) => error.keyword !== "if" && error.keyword !== "propertyNames");
  const lines = [...new Set(own.slice(0, MOST_MISTAKES).map((error) => describe(error, root) + whichForm(error)))];
  return own.length > MOST_MISTAKES ? [...lines, `and ${own.length - MOST_MISTAKES} more`] : lines;
}

/** A value that fits no form of a union gets the mistakes that it has as each. */
function whichForm({ schemaPath }: ErrorObject): string {
  const form = /\/anyOf\/(\d+)\//.exec(schemaPath)?.[1];
  return form === undefined ? "" : ` (for form ${Number(form) + 1})`;
}

function describe(error: ErrorObject, root: string): string {
  const steps = `${error.instancePath}${error.params.at ?? ""}`.split("/").slice(1);
  const path = steps.reduce((parent, step) => childPath(parent, /^\d+$/.test(step) ? Number(step) : keyIn(step)), root);
  if (error.keyword === "required") return `${childPath(path, error.params.missingProperty)}: is required`;
  if (error.keyword === "additionalProperties") {
    const name = shorten(error.params.additionalProperty, 60);
    const hint = nameHint(name, Object.keys(error.parentSchema?.properties ?? {}));
    return `${childPath(path, name)}: is not a known name (${hint})`;
  }
  return `${path || "the whole"}: ${rule(error)}`;
}

/** The keys of a map are the caller's own text. */
function keyIn(step: string): string {
  return shorten(step.replaceAll("~1", "/").replaceAll("~0", "~").toWellFormed(), 64);
}

function rule({ keyword, params, message, schema, data }: ErrorObject): string {
  if ((keyword === "pattern" || keyword === "format") && ranOutOn(data)) {
    return `takes too long to check against the ${keyword} ${JSON.stringify(schema)}, so send less text`;
  }
  switch (keyword) {
    case "type":
      return isLostNumber(data) && /^(integer|number)$/.test(params.type)
        ? LOST_NUMBER
        : `must be ${TYPE_NAMES[params.type]}`;
    case "keptNumber":
      return LOST_NUMBER;
    case "enum":
      return `must be one of ${params.allowedValues.map((value: unknown) => JSON.stringify(value)).join(", ")}`;
    case "minLength":
      return `must have at least ${count(params.limit, "character")}`;
    case "maxLength":
      return `must have at most ${count(params.limit, "character")}`;
    case "minItems":
      return `must have at least ${count(params.limit, "item")}`;
    case "maxItems":
      return `must have at most ${count(params.limit, "item")}`;
    case "minimum":
      return `must be at least ${params.limit}`;
    case "maximum":
      return `must be at most ${params.limit}`;
    case "exclusiveMinimum":
      return `must be more than ${params.limit}`;
    case "exclusiveMaximum":
      return `must be less than ${params.limit}`;
    case "maxProperties":
      return `must have at most ${count(params.limit, "key")}`;
    case "anyOf":
      return "must fit one of its forms";
    case "storableJson":
      return `must not hold NUL or a lone surrogate, or be nested more than ${schema} levels deep`;
    case "format": {
      const example = FORMAT_EXAMPLES[params.format];
      return `must have the format ${params.format}${example ? `, such as ${example}` : ""}`;
    }
    case "notBlank":
      return "must not be blank";
    case "storable":
      return "must not hold NUL or a lone surrogate";
    default:
      return message ?? "is not allowed";
  }
}

function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}
