import type { Identity } from "../definition/identify.js";
import type { Cell, Needs, Policy } from "../definition/policy.js";
import type { Operand, Rule, RuleEntry, RuleTest } from "../definition/rule.js";
import { type Choice, type Comparison, comparable, meets, withValues } from "../schema/comparison.js";
import { isValues, own, type Scalar, type Schema, type Values } from "../schema/schema.js";
import { waysOf } from "./decide.js";
import { inputOfOne } from "./fields.js";

type Rules = Pick<Policy, "rules">;

export const OPERATORS = { in: "in", notIn: "not in", atLeast: ">=", atMost: "<=" } as const;

/** A rule leaves alone only the roles that it names, so one that is added later starts out restricted. */
export const binds = ({ except = [] }: Rule, role: string): boolean => !except.includes(role);

/** The rules on the rows that a cell reaches, whomever they bind. */
export function rowRules({ rules = [] }: Rules, cell: Cell): Rule[] {
  return rules.filter(({ rows, cells }) => rows && cells?.includes(cell));
}

/** The rules on the arguments of a tool's call that needs these cells, whomever they bind. */
export function argumentRules({ rules = [] }: Rules, cells: readonly Cell[], tool: string): Rule[] {
  return rules.filter(
    (rule) => rule.arguments && (rule.cells?.some((cell) => cells.includes(cell)) || rule.tools?.includes(tool)),
  );
}

/** Nothing if it is a claim that the caller lacks. */
export function operandValue(operand: Operand, { account, claims }: Identity): Scalar | readonly Scalar[] | undefined {
  if (typeof operand !== "object") return operand;
  return "claim" in operand ? (own(claims, operand.claim) as Scalar | undefined) : account;
}

/** Nothing where a claim is missing, which makes the entry false under every operator. */
function comparisonOf({ key, operator, operands }: RuleEntry, caller: Identity): Comparison | undefined {
  const values = operands.flatMap((operand) => operandValue(operand, caller));
  if (!values.every((value) => value !== undefined)) return undefined;
  const [only, ...others] = values;
  if (operator === "atLeast" || operator === "atMost") return [key, OPERATORS[operator], only as Scalar];
  return operator === "in" && only !== undefined && others.length === 0
    ? [key, "=", only]
    : [key, OPERATORS[operator], values];
}

/** A rule's test with one caller's account and claims put in. */
export function choiceOf(test: RuleTest, caller: Identity): Choice {
  return test
    .map((entries) => entries.map((entry) => comparisonOf(entry, caller)))
    .filter((comparisons) => comparisons.every((comparison) => comparison !== undefined));
}

/** As much of a tool as the rules on arguments ask about. */
export interface Ruled extends Needs {
  readonly name: string;
  readonly input: Schema;
  /** The argument whose items are each held to the rules, as if each were a call. */
  readonly eachOf?: string;
}

/** The one decision on a call's arguments: the words of its refusal, or nothing if every rule holds. */
export function whyNotWith(policy: Rules, caller: Identity, tool: Ruled, input: Values): string | undefined {
  const { name, eachOf } = tool;
  const named = typeof input.type === "string" ? own(tool.needsByType, input.type) : undefined;
  const cells = named ? [named] : waysOf(tool).flatMap(({ needs }) => needs);
  const schema = inputOfOne(tool);
  for (const rule of argumentRules(policy, cells, name)) {
    if (!binds(rule, caller.role)) continue;
    for (const [at, each] of (eachOf === undefined ? [input] : [own(input, eachOf)].flat()).entries()) {
      const keys = failingArguments(rule.arguments ?? [], caller, schema, each);
      const paths = keys.map((key) => (eachOf === undefined ? key : `${eachOf}[${at}].${key}`));
      if (paths.length > 0) return ruleRefusal(rule, `this call, because of ${paths.join(" and ")}`);
    }
  }
  return undefined;
}

/** The arguments for which a call fails the test: one for each of its lists, or none if it passes. */
function failingArguments(test: RuleTest, caller: Identity, schema: Schema, input: unknown): string[] {
  const failures = test.map((entries) =>
    entries.find((entry) => {
      const comparison = comparisonOf(entry, caller);
      return !comparison || !passes(schema, input, entry.key.split("."), comparison);
    }),
  );
  return failures.every((entry) => entry !== undefined) ? [...new Set(failures.map(({ key }) => key))] : [];
}

function passes(schema: Schema, value: unknown, path: readonly string[], comparison: Comparison): boolean {
  if (Array.isArray(value)) {
    return value.length > 0 && value.every((item) => passes(schema.items ?? {}, item, path, comparison));
  }
  const [name, ...rest] = path;
  if (name !== undefined) {
    const field = own(schema.properties, name) ?? schema.additionalProperties ?? {};
    return isValues(value) && passes(field, own(value, name), rest, comparison);
  }
  if (typeof value === "object" || value === undefined) return false;
  const inForm = (each: Scalar): Scalar => comparable(schema, each);
  return meets(inForm(value as Scalar), withValues(comparison, inForm));
}

export function ruleRefusal({ name, message }: Rule, what: string): string {
  return `The rule ${name} does not allow ${what}.${message ? ` ${message}` : ""}`;
}
