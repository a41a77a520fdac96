import type { RecordDefinition } from "../definition/record.js";
import { openWays } from "../policy/decide.js";
import { idIn, keyValues } from "../policy/keys.js";
import type { Access } from "../records/access.js";
import type { Row } from "../records/row.js";
import type { Values } from "../schema/schema.js";
import type { ActionCall } from "./action.js";

/** One record, or a list of them for a tool that has a `type` argument. */
export type Subject = RecordDefinition | readonly RecordDefinition[];

export function isMixed(subject: Subject): subject is readonly RecordDefinition[] {
  return Array.isArray(subject);
}

/** The id of the row that a call's arguments name. */
export function namedId(subject: Subject, input: Values): unknown {
  return isMixed(subject) ? input.id : idIn(subject, input);
}

/** The fields of a result that name a row. */
export function naming(subject: Subject, { id }: Row): Values {
  return isMixed(subject) ? { id } : keyValues(subject, id);
}

/** The record that a call is about, as the open server has it. */
export function namedRecord(subject: Subject, input: Values, { recordStore }: Access): RecordDefinition {
  const named = isMixed(subject) ? subject.find(({ name }) => name === input.type) : subject;
  const record = recordStore.named.get(named?.name ?? "");
  if (!record) throw new Error("The tool's handler names a record that the server does not have.");
  return record;
}

/** The record that `type` names, or without it every one that the caller may read. */
export function coveredRecords(subject: Subject, input: Values, access: ActionCall): RecordDefinition[] {
  if (!isMixed(subject) || input.type !== undefined) return [namedRecord(subject, input, access)];
  const ways = openWays(access.recordStore.server.policy, access.call.operation, access.call.grants);
  return ways.map(({ type }) => namedRecord(subject, { type }, access));
}
