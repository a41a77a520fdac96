import { ToolError } from "../base/tool-error.js";
import type { Verb } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import type { Rule } from "../definition/rule.js";
import { branchesOf } from "../policy/branches.js";
import { keyValues } from "../policy/keys.js";
import { binds, choiceOf, operandValue, rowRules, ruleRefusal } from "../policy/rules.js";
import type { Choice, Comparison } from "../schema/comparison.js";
import { fieldsOf, own, type Values } from "../schema/schema.js";
import type { Access } from "./access.js";
import type { Row } from "./row.js";
import { inColumns, passes, type RowFilter } from "./row-filter.js";

function choicesOn({ recordStore, caller }: Access, verb: Verb, record: RecordDefinition): [Rule, Choice][] {
  const { policy } = recordStore.server;
  if (!caller || !policy.rules) return [];
  const rules = rowRules(policy, `${verb}:${record.name}`).filter((rule) => binds(rule, caller.role));
  return rules.map((rule) => [rule, choiceOf(rule.rows ?? [], caller)]);
}

/** The rows that exist for this caller. */
export function readFilter(access: Access, record: RecordDefinition): RowFilter {
  return choicesOn(access, "read", record).map(([, choice]) => inColumns(access.recordStore, record, choice));
}

/** Filters that together pass the same rows as `readFilter`, and that an index can each give in order. */
export function readBranches(access: Access, record: RecordDefinition): RowFilter[] {
  const choices = choicesOn(access, "read", record).map(([, choice]) => choice);
  if (choices.length === 0) return [[]];
  // Someone else's table has none of those indexes, and an order that only it knows.
  if (record.table) return [readFilter(access, record)];
  const apart = ([key, operator, value]: Comparison): Choice =>
    operator === "in" ? [value].flat().map((each) => [[key, "=", each]]) : [[[key, operator, value]]];
  const whole = branchesOf(choices);
  const single = whole?.flatMap((comparisons) => branchesOf(comparisons.map(apart)) ?? [comparisons]);
  const branches = (single && branchesOf([single])) ?? whole;
  return branches?.map((branch) => [inColumns(access.recordStore, record, [branch])]) ?? [readFilter(access, record)];
}

/** The first rule on this verb that the row does not pass. */
export function brokenRule(access: Access, verb: Verb, { record, id, times, fields, isDraft }: Row): Rule | undefined {
  const choices = choicesOn(access, verb, record);
  if (choices.length === 0) return undefined;
  const values = { ...fields, ...times, ...(!isDraft && keyValues(record, id)) };
  const isDecided = (choice: Choice): boolean =>
    !isDraft || choice.flat().every(([name]) => own(values, name) !== undefined);
  return choices.find(([, choice]) => isDecided(choice) && !passes(access.recordStore, record, values, choice))?.[0];
}

/** For a row as a write would leave it. */
export function assertMayLeave(access: Access, verb: Verb, row: Row): void {
  const rule = brokenRule(access, verb, row);
  if (rule) throw new ToolError("forbidden", ruleRefusal(rule, `you to ${verb} such a ${row.record.name}`));
}

/** The fields that a new row takes from its creator. The server's own code, which has no caller, may `give` them. */
export function fromCaller(access: Access, record: RecordDefinition, given: Values): Values {
  const { account, caller } = access;
  const values = fieldsOf(record.fields).flatMap(([name, { from }]) => {
    if (!from) return [];
    const value = caller ? operandValue(from, caller) : (own(given, name) ?? operandValue(from, { account, role: "" }));
    if (value !== undefined) return [[name, value]];
    if (!("claim" in from) || !record.fields.required?.includes(name)) return [];
    const lacks = `A ${record.name} takes its ${name} from the claim ${from.claim}, which you lack.`;
    throw new ToolError("forbidden", `${lacks} Ask the owner to set it.`);
  });
  return Object.fromEntries(values);
}
