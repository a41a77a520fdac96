import type { Schema } from "../../runtime/schema/schema.js";
import { keywordsIn } from "../keywords/all-keywords.js";
import type { Model } from "../model/model.js";
import { mapInner } from "../model/schema-tree.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";
import { recordFieldPairs, recordPairs } from "./successors.js";

/** Gives the new name of something, or its old one if it has kept that or is gone. */
export type Rename = (name: string) => string;

export interface Renames {
  /** Of a field that each of these records has. It counts only if they agree. */
  field(records: readonly string[]): Rename;
  /** Only a record's own fields can be renamed, so the conditions inside them stay as they are. */
  row(schema: Schema, record?: string): Schema;
}

/**
 * The old model, in which filters, orders, conditions and references point at what they did under its new name.
 * Records, fields, arguments and results keep their own names, since clients and migrations go by those.
 */
export function followingRenames(before: Model, after: Model): Model {
  const renames = renamesOf(before, after);
  return {
    ...before,
    records: before.records.map((record) => ({ ...record, fields: renames.row(record.fields, record.name) })),
    tools: before.tools.map((tool) => TOOL_VERBS[tool.action.verb].renamed?.(tool, renames) ?? tool),
  };
}

function renamesOf(before: Model, after: Model): Renames {
  const pairs = recordPairs(before, after);
  const records = new Map(pairs.map(({ name, newName }) => [name, newName]));
  const fields = new Map<string, ReadonlyMap<string, string | undefined>>();
  for (const { name, was, now } of pairs) {
    if (!now) continue;
    const moved = new Map(recordFieldPairs(was, now).map(({ name, newName }) => [name, newName]));
    // The key of someone else's table is a column, so another name is another column.
    fields.set(name, was.table ? moved : moved.set(was.key, now.key));
  }
  const record: Rename = (name) => records.get(name) ?? name;
  const field: Renames["field"] = (among) => (name) => {
    const kept = among.flatMap((each) => fields.get(each) ?? []);
    const [only = name, other] = new Set(kept.map((moved) => moved.get(name) ?? name));
    return other === undefined ? only : name;
  };
  return { field, row: (schema, of = "") => mapInner(schema, (inner) => renamedField(inner, field([of]), record)) };
}

function renamedField(schema: Schema, field: Rename, record: Rename): Schema {
  const all = keywordsIn(schema).map(([{ name, renamed }, value]) => [
    name,
    renamed?.(value, { field, record }) ?? value,
  ]);
  return { ...schema, ...Object.fromEntries(all) };
}
