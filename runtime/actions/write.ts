import { invalidArguments, ToolError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import { keysOf } from "../policy/keys.js";
import type { VerbName } from "../policy/verbs.js";
import type { Access } from "../records/access.js";
import { type Row, titleOf } from "../records/row.js";
import { addRow, deleteRow, updateRow } from "../records/write-row.js";
import { InvalidValues } from "../schema/mistakes.js";
import { own, pick, type Values } from "../schema/schema.js";
import type { OwnAction } from "./action.js";
import { namedId, namedRecord, naming, type Subject } from "./subject.js";

export function create(subject: RecordDefinition, { many = false } = {}): OwnAction {
  if (!many) return writingOne("create", subject, (input, access, record) => addRow(access, record, input));
  const run: OwnAction["run"] = async (input, access) => {
    const [record, ids] = [namedRecord(subject, input, access), [] as unknown[]];
    for (const [at, item] of (input.items as Values[]).entries()) {
      access.trace.target = `${record.name} × ${at + 1}`;
      const row = await addRow(access, record, item).catch((error) => Promise.reject(ofItem(`items[${at}]`, error)));
      ids.push(record.keys ? naming(record, row) : row.id);
    }
    return { ids };
  };
  return { verb: "create", run };
}

function ofItem(item: string, error: unknown): unknown {
  if (error instanceof InvalidValues) return invalidArguments(error.mistakes.map(({ line }) => `${item}.${line}`));
  return error instanceof ToolError ? new ToolError(error.code, `${item}: ${error.message}`) : error;
}

export function update(subject: RecordDefinition): OwnAction {
  const isClearAField = own(subject.fields.properties, "clear") !== undefined;
  const action = writingOne("update", subject, (input, access, record) => {
    const sent = pick(
      input,
      Object.keys(input).filter((name) => !keysOf(subject).includes(name)),
    );
    const { clear, ...others } = sent;
    const [changes, cleared] = isClearAField ? [sent, []] : [others, (clear ?? []) as string[]];
    const both = cleared.filter((name) => own(changes, name) !== undefined);
    if (both.length > 0) throw invalidArguments(both.map((name) => `${name}: cannot be both set and in clear`));
    return updateRow(access, record, namedId(subject, input), changes, cleared);
  });
  return { ...action, takesMasks: true };
}

export function remove(subject: Subject): OwnAction {
  return writingOne("delete", subject, (input, access, record) => deleteRow(access, record, namedId(subject, input)));
}

type WriteRow = (input: Values, access: Access, record: RecordDefinition) => Promise<Row>;

function writingOne(verb: VerbName, subject: Subject, write: WriteRow): OwnAction {
  const run: OwnAction["run"] = async (input, access) => {
    const row = await write(input, access, namedRecord(subject, input, access));
    access.trace.target = titleOf(row);
    return naming(subject, row);
  };
  return { verb, run };
}
