import { isDeepStrictEqual } from "node:util";
import type { Rule, RuleEntry } from "../../runtime/definition/rule.js";
import { cellsOf, hasRole } from "../../runtime/policy/roles.js";
import { binds } from "../../runtime/policy/rules.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Model } from "../model/model.js";
import { fieldsOf, innermost } from "../model/schema-tree.js";
import type { DiffFinding } from "./finding.js";
import { breaking, widening } from "./finding.js";
import type { Subject } from "./implication.js";
import { implies } from "./implication.js";
import { narrowings } from "./narrower-input.js";
import type { Side } from "./ruled-places.js";
import { argumentPlaces, rowPlaces, testOf } from "./ruled-places.js";

/** Each place where some caller, row or argument passes the rules of one spec and not those of the other. */
export function ruleChanges(before: Model, after: Model): DiffFinding[] {
  if (!before.policy.rules && !after.policy.rules) return [];
  const places = [...rowPlaces(before, after), ...argumentPlaces(before, after)];
  return comparedCallers(before, after).flatMap(([subject, wasRole, nowRole]) =>
    places.flatMap(({ gained, lost, was, now, cells }) => {
      const comes = ({ policy, catalogue }: Model, role: string): boolean =>
        // The owner can give a pipe client any cell.
        cells.length === 0 || catalogue.pipe !== undefined || cells.some((cell) => cellsOf(policy, role).has(cell));
      const [old, next] = [binding(was, wasRole), binding(now, nowRole)];
      const loosened = comes(after, nowRole) ? unkept(next, old) : [];
      const tightened = comes(before, wasRole) && wasRole === nowRole ? unkept(old, next) : [];
      return [
        ...(loosened.length > 0 ? [widening(subject, `${gained} that ${named(loosened)} refused.`)] : []),
        ...(tightened.length > 0 ? [breaking(subject, `${lost} that ${named(tightened)} refuses.`)] : []),
      ];
    }),
  );
}

const named = (rules: readonly Rule[]): string => `the rule ${rules.map(({ name }) => name).join(" or ")}`;
const binding = (side: Side, role: string): Side => ({
  ...side,
  rules: side.rules.filter((rule) => binds(rule, role)),
});

function comparedCallers(
  { policy: old }: Model,
  { policy: next, catalogue }: Model,
): [subject: string, was: string, now: string][] {
  const all = Object.keys(next.roles)
    .filter((role) => hasRole(old, role))
    .map((role): [string, string, string] => [`role ${role}`, role, role]);
  if (catalogue.pipe || all.length === 0) all.push(["a caller without a role", "", ""]);
  if (next.defaultRole && old.defaultRole && next.defaultRole !== old.defaultRole)
    all.push([`defaultRole ${next.defaultRole} (was ${old.defaultRole})`, old.defaultRole, next.defaultRole]);
  return all;
}

/** The rules of `strict` that something may break which passes all those of `other`. */
function unkept(other: Side, strict: Side): Rule[] {
  // A test means the same under both specs only if all that it reads does.
  const isSteady = ({ key, operands }: RuleEntry): boolean =>
    isDeepStrictEqual(meaningOf(other.schema, key), meaningOf(strict.schema, key)) &&
    operands.every((operand) => typeof operand !== "object" || !("claim" in operand) || fitsBoth(operand.claim));
  const fitsBoth = (claim: string): boolean => {
    const [given, taken] = [other, strict].map(({ policy }) => fieldsOf(policy.claims ?? {}).get(claim));
    return given !== undefined && taken !== undefined && narrowings(given, taken).length === 0;
  };
  return strict.rules.filter((rule) => {
    const steady = testOf(rule).filter((entries) => entries.every(isSteady));
    return !implies(other.rules.map(testOf), [steady], (key) => subjectAt(strict.schema, key));
  });
}

function stepsTo(root: Schema, key: string): Schema[] {
  const steps = [root];
  for (const name of key.split(".")) {
    const [holder] = innermost(steps.at(-1) ?? {});
    steps.push(fieldsOf(holder).get(name) ?? holder.additionalProperties ?? {});
  }
  return steps.slice(1);
}

function subjectAt(root: Schema, key: string): Subject {
  const steps = stepsTo(root, key);
  return { schema: innermost(steps.at(-1) ?? {})[0], isSingle: steps.every(({ items }) => !items) };
}

function meaningOf(root: Schema, key: string): unknown[] {
  return stepsTo(root, key).map((field) => {
    const [{ type, format }, lists] = innermost(field);
    const spelling = format === "decimal" || format === "date-time" ? format : undefined;
    return [
      type === "integer" ? "number" : type,
      lists,
      spelling,
      field.default,
      field.references !== undefined,
      field.renamedValues,
    ];
  });
}
