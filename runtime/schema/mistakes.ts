import type { ErrorObject } from "ajv";
import { invalidArguments, ToolError } from "../base/tool-error.js";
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

/** One way in which a value is wrong. */
export interface Mistake {
  /** Such as `fields[0].label`. The whole has an empty one. */
  readonly path: string;
  /** The keyword that is broken, or the guard's own name for what is wrong. */
  readonly rule: string;
  readonly setting?: unknown;
  /** What a model is told, with the path. */
  readonly line: string;
}

export function mistakeAt(path: string, rule: string, words: string, setting?: unknown): Mistake {
  return { path, rule, setting, line: `${path || "the whole"}: ${words}` };
}

/** `invalid_arguments` with its mistakes still apart, so that a form can mark their fields. */
export class InvalidValues extends ToolError {
  readonly #mistakes: readonly Mistake[];

  constructor(mistakes: readonly Mistake[]) {
    super("invalid_arguments", invalidArguments(mistakes.map(({ line }) => line)).message);
    this.#mistakes = mistakes;
  }

  get mistakes(): readonly Mistake[] {
    return this.#mistakes;
  }
}

/** Turns Ajv's errors into mistakes, whose lines give a path and what is allowed there. */
export function describeMistakes(errors: readonly ErrorObject[], root: string): Mistake[] {
  const told = errors.filter((error) => error.keyword !== "if" && error.keyword !== "propertyNames");
  const byLine = new Map<string, Mistake>();
  for (const error of told.slice(0, MOST_MISTAKES)) {
    const mistake = describe({ ...error, keyword: error.keyword.replace(/:decimal$/, "") }, root);
    const line = mistake.line + whichForm(error);
    byLine.set(line, { ...mistake, line });
  }
  const more = told.length - MOST_MISTAKES;
  return [...byLine.values(), ...(more > 0 ? [{ path: root, rule: "more", line: `and ${more} more` }] : [])];
}

/** A value that fits no form of a union gets the mistakes that it has as each. */
function whichForm({ schemaPath }: ErrorObject): string {
  const form = /\/anyOf\/(\d+)\//.exec(schemaPath)?.[1];
  return form === undefined ? "" : ` (for form ${Number(form) + 1})`;
}

function describe(error: ErrorObject, root: string): Mistake {
  const steps = `${error.instancePath}${error.params.at ?? ""}`.split("/").slice(1);
  const path = steps.reduce((parent, step) => childPath(parent, /^\d+$/.test(step) ? Number(step) : keyIn(step)), root);
  if (error.keyword === "required") return missing(childPath(path, error.params.missingProperty));
  if (error.keyword === "additionalProperties") {
    const name = shorten(error.params.additionalProperty, 60);
    const hint = nameHint(name, Object.keys(error.parentSchema?.properties ?? {}));
    return mistakeAt(childPath(path, name), error.keyword, `is not a known name (${hint})`);
  }
  return mistakeAt(path, error.keyword, rule(error), error.schema);
}

export function missing(path: string): Mistake {
  return mistakeAt(path, "required", "is required");
}

/** The keys of a map are the caller's own text. */
function keyIn(step: string): string {
  return shorten(step.replaceAll("~1", "/").replaceAll("~0", "~").toWellFormed(), 64);
}

function rule({ keyword, params, message, schema, data, parentSchema }: ErrorObject): string {
  if ((keyword === "pattern" || keyword === "format") && ranOutOn(data)) {
    return `takes too long to check against the ${keyword} ${JSON.stringify(schema)}, so send less text`;
  }
  switch (keyword) {
    case "type":
      return isLostNumber(data) && (/^(integer|number)$/.test(params.type) || isDecimal(parentSchema))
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

/** What is costly to check waits under `else`. */
function isDecimal(rules: ErrorObject["parentSchema"]): boolean {
  return (rules?.else ?? rules)?.format === "decimal";
}
