import type { RecordDefinition } from "../definition/record.js";
import type { VerbHandler } from "../definition/tool.js";
import { invalidArguments } from "../guards/validate.js";
import type { Call } from "../pipeline/call.js";
import { type Row, titleOf } from "../records/row.js";
import { createRow, deleteRow, updateRow } from "../records/write-row.js";
import { own, type Values } from "../schema/schema.js";
import { keyOf, namedRecord, type Subject } from "./subject.js";

export function create(record: RecordDefinition): VerbHandler {
  return async (input, call) => written(call, record, await createRow(call, record, input));
}

export function update(record: RecordDefinition): VerbHandler {
  const isClearAField = own(record.fields.properties, "clear") !== undefined;
  const handler: VerbHandler = async ({ [record.key]: id, ...sent }, call) => {
    const { clear, ...others } = sent;
    const [changes, cleared] = isClearAField ? [sent, []] : [others, (clear ?? []) as string[]];
    const both = cleared.filter((name) => own(changes, name) !== undefined);
    if (both.length > 0) throw invalidArguments(both.map((name) => `${name}: cannot be both set and in clear`));
    return written(call, record, await updateRow(call, record, id, changes, cleared));
  };
  return Object.assign(handler, { takesMasks: true });
}

export function remove(subject: Subject): VerbHandler {
  return async (input, call) =>
    written(call, subject, await deleteRow(call, namedRecord(subject, input), input[keyOf(subject)]));
}

function written({ trace }: Call, subject: Subject, row: Row): Values {
  trace.target = titleOf(row);
  return { [keyOf(subject)]: row.id };
}
