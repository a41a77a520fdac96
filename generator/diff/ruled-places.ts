import type { Cell, Policy, Verb } from "../../runtime/definition/policy.js";
import type { Rule, RuleTest } from "../../runtime/definition/rule.js";
import { inputOfOne } from "../../runtime/policy/fields.js";
import { argumentRules } from "../../runtime/policy/rules.js";
import { VERBS } from "../../runtime/policy/terms.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { ToolWay } from "../explain/ways.js";
import { toolWays } from "../explain/ways.js";
import type { Model, RecordModel } from "../model/model.js";
import { fieldsOf } from "../model/schema-tree.js";
import { recordFieldPairs, recordPairs } from "./successors.js";

/** The rules over one thing under one spec, with what their keys name. */
export interface Side {
  readonly policy: Policy;
  readonly rules: readonly Rule[];
  readonly schema: Schema;
}

/** One cell's rows, or one tool's arguments. */
export interface Place {
  readonly gained: string;
  readonly lost: string;
  readonly was: Side;
  readonly now: Side;
  /** A role comes here if it holds any of these, or if there are none. */
  readonly cells: readonly Cell[];
}

export const testOf = (rule: Rule): RuleTest => rule.rows ?? rule.arguments ?? [];

export function rowPlaces(before: Model, after: Model): Place[] {
  return recordPairs(before, after).flatMap(({ was, now }) => {
    if (!now) return [];
    const renames = new Map(recordFieldPairs(was, now).map(({ name, newName }) => [name, newName]));
    const rename = (name: string): string => (name === was.key ? now.key : (renames.get(name) ?? name));
    const referrers = after.records.filter(({ fields }) =>
      [...fieldsOf(fields).values()].some(({ references }) => references === now.name),
    );
    return VERBS.map((column): Place => {
      const side = ({ policy }: Model, record: RecordModel, key = (name: string) => name): Side => {
        const cells = column === "create" ? [column] : [column, "read"];
        const rules = (policy.rules ?? []).filter(
          (rule) => rule.rows && cells.some((each) => rule.cells?.includes(`${each}:${record.name}` as Cell)),
        );
        const renamed = rules.map((rule) => ({
          ...rule,
          rows: rule.rows?.map((entries) => entries.map((entry) => ({ ...entry, key: key(entry.key) }))),
        }));
        return { policy, rules: renamed, schema: rowSchema(record, key) };
      };
      const [old, next] = withOwner(column, ownerField(was, now), side(before, was, rename), side(after, now));
      const pointing =
        column === "read" ? referrers.flatMap(({ name }): Cell[] => [`create:${name}`, `update:${name}`]) : [];
      return {
        gained: `May now ${column} rows of ${now.name}`,
        lost: `May no longer ${column} rows of ${now.name}`,
        was: old,
        now: next,
        cells: [`${column}:${was.name}`, `${column}:${now.name}`, ...pointing],
      };
    });
  });
}

/** Writes `owned` as the rule that it amounts to. A new row is its creator's under either spec. */
function withOwner(column: Verb, owner: string | undefined, old: Side, next: Side): [Side, Side] {
  if (owner === undefined) return [old, next];
  const owned: Rule = { name: "owned", rows: [[{ key: owner, operator: "in", operands: [{ account: true }] }]] };
  const schema = { properties: { ...next.schema.properties, ...old.schema.properties } };
  return [
    { ...old, schema, rules: [...old.rules, owned] },
    column === "create" ? { ...next, rules: [...next.rules, owned] } : next,
  ];
}

/** A row's default is not read by a rule, which sees what is stored. */
function rowSchema({ fields, key }: RecordModel, rename: (name: string) => string): Schema {
  const time: Schema = { type: "string", format: "date-time" };
  const all = new Map<string, Schema>([
    [key, { type: "string" }],
    ["createdAt", time],
    ["updatedAt", time],
    ...fieldsOf(fields),
  ]);
  return {
    properties: Object.fromEntries([...all].map(([name, field]) => [rename(name), { ...field, default: undefined }])),
  };
}

/** The new field that takes each row's owner, where a record trades `owned` for rules. */
export function ownerField(was: RecordModel, now: RecordModel): string | undefined {
  if (!was.owned || now.owned || was.table) return undefined;
  const kept = recordFieldPairs(was, now).map(({ newName }) => newName);
  return [...fieldsOf(now.fields)].find(([name, { from }]) => from && "account" in from && !kept.includes(name))?.[0];
}

export function argumentPlaces(before: Model, after: Model): Place[] {
  const old = new Map(before.tools.flatMap(toolWays).map((way) => [way.name, way]));
  const side = ({ policy }: Model, { tool, needs }: ToolWay): Side => ({
    policy,
    rules: argumentRules(policy, needs, tool.name),
    schema: inputOfOne(tool),
  });
  return after.tools.flatMap(toolWays).flatMap((now) => {
    const was = old.get(now.name);
    if (!was) return [];
    const [gained, lost] = [`May now call ${now.name} with arguments`, `May no longer call ${now.name} with arguments`];
    const cells = was.needs.length === 0 || now.needs.length === 0 ? [] : [...was.needs, ...now.needs];
    return { gained, lost, was: side(before, was), now: side(after, now), cells };
  });
}
