import type { Needs, Policy } from "../../runtime/definition/policy.js";
import type { Rule, RuleEntry, RuleTest } from "../../runtime/definition/rule.js";
import { argumentRules, rowRules } from "../../runtime/policy/rules.js";
import { operandText } from "../language/operand.js";
import { neededCells, resourceOf } from "../language/tool.js";

const OPERATORS = { in: "is", notIn: "is not", atLeast: "is at least", atMost: "is at most" };

function entryText({ key, operator, operands }: RuleEntry): string {
  return `${key} ${OPERATORS[operator]} ${operands.length > 1 ? "one of " : ""}${operands.map(operandText).join(", ")}`;
}

function testText(test: RuleTest): string {
  return test.map((entries) => entries.map(entryText).join(" and ")).join(", or ");
}

/** The rules that a call of the tool can meet. A row that cannot be read cannot be changed or deleted either. */
export function rulesOver(policy: Policy, tool: Needs & { readonly name: string }): Rule[] {
  const needs = neededCells(tool);
  const found = needs.flatMap((cell) =>
    cell.startsWith("create:") ? cell : [cell, `read:${resourceOf(cell)}` as const],
  );
  const met = [...found.flatMap((cell) => rowRules(policy, cell)), ...argumentRules(policy, needs, tool.name)];
  return (policy.rules ?? []).filter((rule) => met.includes(rule));
}

export function ruleText({ name, rows, arguments: given = [], except = [] }: Rule): string {
  const but = except.length > 0 ? `, except for ${except.join(", ")}` : "";
  return `rule ${name}: only ${rows ? "rows" : "calls"} where ${testText(rows ?? given)}${but}`;
}
