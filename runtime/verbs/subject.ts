import type { RecordDefinition } from "../definition/record.js";
import type { Call } from "../pipeline/call.js";
import type { Values } from "../schema/schema.js";

/** One record, or a list of them for a tool that has a `type` argument. */
export type Subject = RecordDefinition | readonly RecordDefinition[];

export function isMixed(subject: Subject): subject is readonly RecordDefinition[] {
  return Array.isArray(subject);
}

/** The argument, and the result field, that holds the id. */
export function keyOf(subject: Subject): string {
  return isMixed(subject) ? "id" : subject.key;
}

export function namedRecord(subject: Subject, input: Values): RecordDefinition {
  const record = isMixed(subject) ? subject.find(({ name }) => name === input.type) : subject;
  if (!record) throw new Error("The tool's input allows a type that its handler does not have.");
  return record;
}

/** The record that `type` names, or without it every one that the caller may read. */
export function coveredRecords(subject: Subject, input: Values, call: Call): readonly RecordDefinition[] {
  if (!isMixed(subject) || input.type !== undefined) return [namedRecord(subject, input)];
  const permitted = call.host.guards.permittedTypes(call.tool, call.grants);
  return subject.filter(({ name }) => permitted.includes(name));
}
