import { type Call, callsOf, cellsOf, lackedCells, nameOf } from "../explain/calls.js";
import { reachedFields } from "../explain/reached-fields.js";
import type { Model, RecordModel } from "../model/model.js";
import { type Finding, widening } from "./finding.js";
import { fieldPairs, recordPairs } from "./successors.js";

const DEEDS: Readonly<Record<string, string>> = { create: "set", update: "change" };

interface Reach {
  readonly call: string;
  /** What the call does to the field. */
  readonly deed: string;
  readonly field: string;
}

/** Stored fields that a role could not see or write through any tool, and now can through one that it had. */
export function fieldAccessChanges(before: Model, after: Model): Finding[] {
  const [callsBefore, callsAfter] = [callsByRecord(before), callsByRecord(after)];
  return recordPairs(before, after).flatMap(({ was, now }) => {
    if (!now) return [];
    const formerNames = new Map(fieldPairs(was.fields, now.fields).map(({ name, newName }) => [newName, name]));
    return Object.keys(after.policy.roles).flatMap((role) => {
      const had = allowed(callsBefore.get(was.name), before, role);
      const hadNames = new Set(had.map(nameOf));
      const known = new Set(reachOf(had, was).map(({ deed, field }) => `${deed} ${field}`));
      const kept = allowed(callsAfter.get(now.name), after, role).filter((call) => hadNames.has(nameOf(call)));
      return reachOf(kept, now)
        .filter(({ deed, field }) => formerNames.has(field) && !known.has(`${deed} ${formerNames.get(field)}`))
        .map(({ call, deed, field }) =>
          widening(`role ${role}`, `Can now ${deed} ${now.name}.${field}, with ${call}.`),
        );
    });
  });
}

function callsByRecord({ tools }: Model): Map<string | undefined, Call[]> {
  const byRecord = new Map<string | undefined, Call[]>();
  for (const call of tools.flatMap(callsOf)) byRecord.get(call.record)?.push(call) ?? byRecord.set(call.record, [call]);
  return byRecord;
}

function allowed(calls: readonly Call[] | undefined, { policy }: Model, role: string): Call[] {
  const held = cellsOf(policy, role) ?? [];
  return calls?.filter((call) => lackedCells(call, held).length === 0) ?? [];
}

function reachOf(calls: readonly Call[], record: RecordModel): Reach[] {
  return calls.flatMap((call) =>
    reachedFields(call, record).map((field) => ({
      call: nameOf(call),
      deed: DEEDS[call.tool.action.verb] ?? "see",
      field,
    })),
  );
}
