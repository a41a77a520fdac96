import type { ErrorObject } from "ajv";
import { shorten } from "../text/code-points.js";
import { isLostNumber } from "../text/json.js";
import { RULES } from "./keywords.js";
import { nameHint } from "./name-hint.js";
import { ranOutOn } from "./patterns/bounded-pattern.js";
import { own } from "./schema.js";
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

/** Turns Ajv's errors into lines that give a path and what is allowed there. */
export function describeMistakes(errors: readonly ErrorObject[], root: string): string[] {
  const told = errors.filter((error) => error.keyword !== "if" && error.keyword !== "propertyNames");
  const lines = [...new Set(told.slice(0, MOST_MISTAKES).map((error) => describe(error, root) + whichForm(error)))];
  return told.length > MOST_MISTAKES ? [...lines, `and ${told.length - MOST_MISTAKES} more`] : lines;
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
    case "anyOf":
      return "must fit one of its forms";
    case "storableJson":
      return `must not hold NUL or a lone surrogate, or be nested more than ${schema} levels deep`;
    case "storable":
      return "must not hold NUL or a lone surrogate";
    default:
      return own(RULES, keyword) ? `must ${RULES[keyword]?.must(schema as never)}` : (message ?? "is not allowed");
  }
}
