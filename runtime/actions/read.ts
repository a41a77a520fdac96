import { revealingRole } from "../policy/fields.js";
import { reading } from "../records/access.js";
import { requireRow, shown, titleOf } from "../records/row.js";
import { own } from "../schema/schema.js";
import { advance } from "../text/code-points.js";
import { MASK } from "../text/mask.js";
import type { OwnAction } from "./action.js";
import { isMixed, namedId, namedRecord, type Subject } from "./subject.js";

/** With `window`, that field is given from the code point that the `offset` argument names. */
export function read(subject: Subject, { window }: { readonly window?: string } = {}): OwnAction {
  const run: OwnAction["run"] = async (input, access) => {
    const record = namedRecord(subject, input, access);
    const row = await reading(access, record, (db) => requireRow(access, db, record, namedId(subject, input)));
    access.trace.target = titleOf(row);
    const item = shown(access, row, revealingRole("read", access.call.caller.role));
    const text = window === undefined ? undefined : own(item, window);
    if (window !== undefined && typeof text === "string" && text !== MASK) {
      item[window] = text.slice(advance(text, Number(input.offset)));
    }
    return isMixed(subject) ? { type: record.name, item } : item;
  };
  return { verb: "read", run };
}
