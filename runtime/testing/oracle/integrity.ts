import { isDeepStrictEqual } from "node:util";
import type { RecordDefinition } from "../../definition/record.js";
import type { Values } from "../../schema/schema.js";
import { fieldsOf, own, pick } from "../../schema/schema.js";
import type { RawRow } from "../rig/rows.js";
import { isVisible, unruled } from "../rig/rows.js";
import type { Attempt } from "../trial.js";
import { compareAs } from "./compare.js";
import { rowPasses } from "./rules.js";

/** Whether another live row, seen by the caller or not, has the values that this write would make its own. */
export function clashes(call: Attempt, record: RecordDefinition, fields: Values, row: RawRow | undefined): boolean {
  const agree = (name: string, other: Values): boolean =>
    own(fields, name) !== undefined &&
    own(other, name) !== undefined &&
    compareAs(own(record.fields.properties, name) ?? {}, fields[name], other[name]) === 0;
  const others = call.before.filter((each) => each !== row && each.record === record && isVisible(each, unruled(call)));
  return (record.unique ?? [])
    .filter((names) => !row || !isDeepStrictEqual(pick(fields, names), pick(row.values, names)))
    .some((names) => others.some(({ values }) => names.every((name) => agree(name, values))));
}

export function referringFields({ fields }: RecordDefinition): string[] {
  return fieldsOf(fields).flatMap(([name, { onDelete }]) => (onDelete ? name : []));
}

/** What each row that a delete touches becomes, or nothing if the delete is a conflict. */
export function fatesOf(call: Attempt, first: RawRow): Map<RawRow, RawRow | undefined> | undefined {
  const live = call.before.filter(({ isDeleted }) => !isDeleted);
  const doomed = new Set([first]);
  const isDoomed = (record: string | undefined, id: unknown): boolean =>
    [...doomed].some((row) => row.record.name === record && row.id === id);
  const lost = ({ record, values }: RawRow, deed: string): string[] =>
    fieldsOf(record.fields).flatMap(([name, { onDelete, references }]) =>
      onDelete === deed && [own(values, name)].flat().some((id) => isDoomed(references, id)) ? name : [],
    );
  for (let size = 0; size < doomed.size; ) {
    size = doomed.size;
    for (const row of live) if (lost(row, "cascade").length > 0) doomed.add(row);
  }
  const may = (verb: "update" | "delete", row: RawRow): boolean =>
    call.usable.includes(`${verb}:${row.record.name}`) && isVisible(row, call) && rowPasses(call, verb, row);

  const fates = new Map<RawRow, RawRow | undefined>();
  for (const row of live) {
    if (doomed.has(row)) {
      if (!may("delete", row)) return undefined;
      fates.set(row, row.record.softDelete && { ...row, isDeleted: true });
    } else if (lost(row, "restrict").length > 0) return undefined;
    else if (lost(row, "clear").length > 0) {
      const values = { ...row.values };
      for (const name of lost(row, "clear")) {
        const [held, target] = [values[name], own(row.record.fields.properties, name)?.references];
        if (Array.isArray(held)) values[name] = held.filter((id) => !isDoomed(target, id));
        else delete values[name];
      }
      if (!may("update", row) || !rowPasses(call, "update", { ...row, values })) return undefined;
      fates.set(row, { ...row, values });
    }
  }
  return fates;
}
