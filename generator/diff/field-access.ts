import type { Verb } from "../../runtime/definition/policy.js";
import { openWays } from "../../runtime/policy/decide.js";
import { keysOf } from "../../runtime/policy/keys.js";
import { cellsOf } from "../../runtime/policy/roles.js";
import { VERB_POLICIES } from "../../runtime/policy/verbs.js";
import { fieldsReached, type ToolWay, toolWays } from "../explain/ways.js";
import type { Model, RecordModel } from "../model/model.js";
import { fieldsOf } from "../model/schema-tree.js";
import { type DiffFinding, widening } from "./finding.js";
import { newlyPassed } from "./newly-passed.js";
import { columnOf, recordFieldPairs, recordPairs } from "./successors.js";

/** By the column of the matrix that a call needs. */
const DEEDS: Partial<Record<Verb, string>> = { read: "see", create: "set", update: "change" };

interface FieldAccess {
  readonly call: string;
  /** What the call does to the field. */
  readonly deed: string;
  readonly field: string;
}

/** Stored fields that a role could not see or write through any tool, and now can through one that it had. */
export function fieldAccessChanges(before: Model, after: Model): DiffFinding[] {
  const [callsBefore, callsAfter] = [callsByRecord(before), callsByRecord(after)];
  return recordPairs(before, after).flatMap(({ was, now }) => {
    if (!now) return [];
    const formers = new Map(recordFieldPairs(was, now).map((pair) => [pair.newName, pair]));
    return Object.keys(after.policy.roles).flatMap((role) => {
      const had = allowed(callsBefore.get(was.name), before, role);
      const hadNames = new Set(had.map(({ name }) => name));
      const known = new Set(accessOf(had, was).map(({ deed, field }) => `${deed} ${field}`));
      const kept = allowed(callsAfter.get(now.name), after, role).filter((call) => hadNames.has(call.name));
      const gained = ({ deed, field }: FieldAccess): string[] => {
        const former = formers.get(field);
        // A new field of our own store is empty, but a table's column has its data already. Its key was never hidden.
        if (!former) return now.table && !isImpliedKey(was, now, field) ? [field] : [];
        if (!known.has(`${deed} ${former.name}`)) return [field];
        return now.table && former.now ? newlyPassed([former.was], former.now, field) : [];
      };
      return accessOf(kept, now).flatMap((access) =>
        gained(access).map((path) =>
          widening(`role ${role}`, `Can now ${access.deed} ${now.name}.${path}, with ${access.call}.`),
        ),
      );
    });
  });
}

function isImpliedKey(was: RecordModel, now: RecordModel, field: string): boolean {
  const column = columnOf(field, fieldsOf(now.fields).get(field) ?? {});
  return keysOf(was).includes(column) && !fieldsOf(was.fields).has(column);
}

function callsByRecord({ tools }: Model): Map<string | undefined, ToolWay[]> {
  const byRecord = new Map<string | undefined, ToolWay[]>();
  for (const call of tools.flatMap(toolWays))
    byRecord.get(call.record)?.push(call) ?? byRecord.set(call.record, [call]);
  return byRecord;
}

function allowed(calls: readonly ToolWay[] | undefined, { policy }: Model, role: string): ToolWay[] {
  const grants = { cells: cellsOf(policy, role), switchedOff: [] };
  return calls?.filter((call) => openWays(policy, call, grants).length > 0) ?? [];
}

function accessOf(calls: readonly ToolWay[], record: RecordModel): FieldAccess[] {
  return calls.flatMap((call) => {
    const { cell } = VERB_POLICIES[call.tool.action.verb];
    const deed = cell && DEEDS[cell];
    return deed ? fieldsReached(call, record).map((field) => ({ call: call.name, deed, field })) : [];
  });
}
