import type { Schema } from "../../runtime/schema/schema.js";
import type { Model, RecordModel } from "../model/model.js";
import { fieldsOf } from "../model/schema-tree.js";

export interface Successor<T> {
  readonly name: string;
  readonly was: T;
  /** Unset if it is gone. */
  readonly now?: T;
  readonly newName?: string;
}

/** Pairs each old record or field with the one that takes over its data, as a migration would. */
function successors<T extends { readonly renamedFrom?: string }>(
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
): Successor<T>[] {
  const renames = new Map([...after].flatMap(([name, now]) => (before.has(name) ? [] : [[now.renamedFrom, name]])));
  return [...before].map(([name, was]) => {
    const newName = renames.get(name) ?? name;
    const now = after.get(newName);
    return now ? { name, was, now, newName } : { name, was };
  });
}

export function recordPairs(before: Model, after: Model): Successor<RecordModel>[] {
  const byName = ({ records }: Model) => new Map(records.map((record) => [record.name, record]));
  return successors(byName(before), byName(after));
}

export function fieldPairs(before: Schema, after: Schema): Successor<Schema>[] {
  return successors(fieldsOf(before), fieldsOf(after));
}

/** A record's own fields. In someone else's table the data stays with its column, whatever the field is called. */
export function recordFieldPairs(before: RecordModel, after: RecordModel): Successor<Schema>[] {
  const byName = fieldPairs(before.fields, after.fields);
  if (!before.table || !after.table) return byName;
  const fields = fieldsOf(after.fields);
  const inColumn = new Map([...fields].map(([name, field]) => [columnOf(name, field), name]));
  const heirs = byName.map(({ name, was }) => inColumn.get(columnOf(name, was)));
  return byName.map(({ name, was, newName: namesake }, at) => {
    // A field whose column is dropped lives on under its name, unless that has gone to another old column.
    const newName = heirs[at] ?? (heirs.includes(namesake) ? undefined : namesake);
    return newName === undefined ? { name, was } : { name, was, now: fields.get(newName), newName };
  });
}

export function columnOf(name: string, { column }: Schema): string {
  return column ?? name;
}
