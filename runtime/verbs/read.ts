import type { VerbHandler } from "../definition/tool.js";
import { requireRow, shown, titleOf } from "../records/row.js";
import { MASK, own } from "../schema/schema.js";
import { advance } from "../text/code-points.js";
import { isMixed, keyOf, namedRecord, type Subject } from "./subject.js";

/** With `window`, that field is given from the code point that the `offset` argument names. */
export function read(subject: Subject, { window }: { readonly window?: string } = {}): VerbHandler {
  return async (input, call) => {
    const record = namedRecord(subject, input);
    const row = await call.work.read((db) => requireRow(call, db, record, input[keyOf(subject)]));
    call.trace.target = titleOf(row);
    const item = shown(call, row, call.caller.role);
    const text = window === undefined ? undefined : own(item, window);
    if (window !== undefined && typeof text === "string" && text !== MASK) {
      item[window] = text.slice(advance(text, Number(input.offset)));
    }
    return isMixed(subject) ? { type: record.name, item } : item;
  };
}
