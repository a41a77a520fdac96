import type { Schema } from "../../runtime/schema/schema.js";
import { type Field, someField } from "../language/field.js";
import type { DraftRecord } from "../language/record.js";
import type { DraftTool } from "../language/tool.js";
import { defined } from "./defined.js";
import { objectOf, objectSchema, type Property, propertyOf, TRUNCATED } from "./field-schema.js";
import { keyName } from "./tool-input.js";

export function outputSchema(tool: DraftTool): Schema | undefined {
  const { verb, mixed, records } = tool;
  const [record] = records;
  if (!record) return tool.output && objectSchema(tool.output, "returned");
  switch (verb) {
    case "read":
      if (!mixed) return readRow(tool, record);
      return { anyOf: records.map((each) => objectOf([kind(each), always("item", readRow(tool, each))])) };
    case "list":
      return page(mixed ? { anyOf: records.map((each) => mixedListRow(tool, each)) } : listRow(record));
    case "search":
      return page(searchRow(tool, record));
    default:
      return objectOf([id(tool, record)]);
  }
}

function readRow({ spec }: DraftTool, record: DraftRecord): Schema {
  const fields = spec.fields?.flatMap((name) => record.columns.get(name) ?? []) ?? [...record.columns.values()];
  return row(record, [], [record.key, ...fields]);
}

function listRow(record: DraftRecord): Schema {
  return row(record, [], [record.key, ...summaryFields(record)]);
}

function mixedListRow(tool: DraftTool, record: DraftRecord): Schema {
  return row(record, [kind(record), id(tool, record), title([record])], [...record.times, ...summaryFields(record)]);
}

function searchRow(tool: DraftTool, record: DraftRecord): Schema {
  const kinds = tool.mixed ? [always("type", { type: "string", enum: tool.records.map(({ name }) => name) })] : [];
  return row(record, [...kinds, id(tool, record), title(tool.records), always("snippet", { type: "string" })], []);
}

/** An object of `fixed`, and then of those `fields` whose names are still free. */
function row(record: DraftRecord, fixed: readonly Property[], fields: readonly Field[]): Schema {
  const shown = [...new Set(fields)].filter((field) => !fixed.some(({ name }) => name === field.name));
  const properties = shown.map((field) => ({
    ...propertyOf(field, "stored"),
    ...(field === record.key && { required: true }),
  }));
  const isCut = fixed.some(({ schema }) => schema.clip) || someField(shown, ({ spec }) => spec.clip);
  return objectOf([...fixed, ...properties, ...(isCut ? [TRUNCATED] : [])]);
}

function summaryFields(record: DraftRecord): Field[] {
  return record.declared.fields.filter(({ spec }) => spec.summary);
}

function id(tool: DraftTool, record: DraftRecord): Property {
  return always(keyName(tool, record), { type: record.key.typeName === "integer" ? "integer" : "string" });
}

function kind({ name }: DraftRecord): Property {
  return always("type", { type: "string", const: name });
}

/** Hits of several records share one schema, so the shortest clip among them holds for all. */
function title(records: readonly DraftRecord[]): Property {
  const clips = records.flatMap((record) => record.title?.spec.clip ?? []);
  return always("title", defined({ type: "string", clip: clips.length > 0 ? Math.min(...clips) : undefined }));
}

function page(item: Schema): Schema {
  return objectOf([
    always("items", { type: "array", items: item }),
    always("nextCursor", { type: "string", nullable: true }),
  ]);
}

function always(name: string, schema: Schema): Property {
  return { name, schema, required: true };
}
