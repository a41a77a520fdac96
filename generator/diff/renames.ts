import type { Filter } from "../../runtime/definition/filter.js";
import type { When } from "../../runtime/schema/condition.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { conditionsOf } from "../explain/condition-text.js";
import type { Action, Model, ToolModel } from "../model/model.js";
import { fieldPairs, recordPairs } from "./successors.js";

/** Gives the new name of something, or its old one if it has kept that or is gone. */
type Rename = (name: string) => string;

interface Renames {
  readonly record: Rename;
  /** Of a field that each of these records has. It counts only if they agree. */
  field(records: readonly string[]): Rename;
}

/**
 * The old model, in which filters, orders, conditions and references point at what they did under its new name.
 * Records, fields, arguments and results keep their own names, since clients and migrations go by those.
 */
export function followingRenames(before: Model, after: Model): Model {
  const renames = renamesOf(before, after);
  return {
    ...before,
    records: before.records.map((record) => ({ ...record, fields: renamedRow(record.fields, record.name, renames) })),
    tools: before.tools.map((tool) => renamedTool(tool, renames)),
  };
}

function renamesOf(before: Model, after: Model): Renames {
  const pairs = recordPairs(before, after);
  const records = new Map(pairs.map(({ name, newName }) => [name, newName]));
  const fields = new Map<string, ReadonlyMap<string, string | undefined>>();
  for (const { name, was, now } of pairs) {
    if (!now) continue;
    const moved = new Map(fieldPairs(was.fields, now.fields).map(({ name, newName }) => [name, newName]));
    // The key of someone else's table is a column, so another name is another column.
    fields.set(name, was.table ? moved : moved.set(was.key, now.key));
  }
  return {
    record: (name) => records.get(name) ?? name,
    field: (among) => (name) => {
      const kept = among.flatMap((record) => fields.get(record) ?? []);
      const [only = name, other] = new Set(kept.map((moved) => moved.get(name) ?? name));
      return other === undefined ? only : name;
    },
  };
}

function renamedTool(tool: ToolModel, renames: Renames): ToolModel {
  const { action, input, output } = tool;
  if (action.verb === "handler") return tool;
  const records = [action.of].flat();
  const [first = ""] = records;
  const row = (schema: Schema, record = first): Schema => renamedRow(schema, record, renames);
  const eachKind = (schema: Schema, change: (variant: Schema, record: string) => Schema): Schema => ({
    ...schema,
    anyOf: schema.anyOf?.map((variant) => change(variant, String(variant.properties?.type?.const))),
  });
  if (action.verb === "read" && output) {
    const item = (variant: Schema, record: string) => mapFields(variant, (field) => row(field, record));
    return { ...tool, output: output.anyOf ? eachKind(output, item) : row(output) };
  }
  if (action.verb === "list" && output) {
    const rows = ({ items, ...field }: Schema): Schema =>
      items ? { ...field, items: items.anyOf ? eachKind(items, row) : row(items) } : field;
    return { ...tool, action: renamedList(action, renames.field(records)), output: mapFields(output, rows) };
  }
  return { ...tool, input: row(input) };
}

/** Only a record's own fields can be renamed, so the conditions inside them stay as they are. */
function renamedRow(row: Schema, record: string, renames: Renames): Schema {
  const rename = renames.field([record]);
  const renamed = (when: When | undefined): When | undefined =>
    typeof when === "object" ? conditionsOf(when).map((each) => ({ ...each, field: rename(each.field) })) : when;
  return mapFields(row, (field) => ({
    ...field,
    secret: renamed(field.secret),
    html: renamed(field.html),
    references: field.references && renames.record(field.references),
  }));
}

function renamedList(action: Extract<Action, { verb: "list" }>, rename: Rename): Action {
  return {
    ...action,
    order: action.order.replace(/[^-].*/, rename),
    filters: mapValues(action.filters, (filter) => renamedFilter(filter, rename)),
  };
}

function renamedFilter(filter: Filter, rename: Rename): Filter {
  if ("equals" in filter) return { equals: rename(filter.equals) };
  if ("atLeast" in filter) return { atLeast: rename(filter.atLeast) };
  if ("atMost" in filter) return { atMost: rename(filter.atMost) };
  if ("matches" in filter) return filter;
  return {
    choices: mapValues(filter.choices, (values) =>
      Object.fromEntries(Object.entries(values).map(([field, value]) => [rename(field), value])),
    ),
  };
}

function mapFields(schema: Schema, change: (field: Schema) => Schema): Schema {
  return schema.properties ? { ...schema, properties: mapValues(schema.properties, change) } : schema;
}

function mapValues<T>(map: Readonly<Record<string, T>>, change: (value: T) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value)]));
}
