import type { Schema } from "../../../runtime/schema/schema.js";
import { type Field, someField } from "../../language/field.js";
import type { DraftRecord } from "../../language/record.js";
import type { DraftTool } from "../../language/tool.js";
import { defined } from "../../model/defined.js";
import { always, type NamedSchema, objectOf, propertyOf, TRUNCATED } from "../../model/field-schema.js";

/** An object of `fixed`, and then of those `fields` whose names are still free. */
export function row(record: DraftRecord, fixed: readonly NamedSchema[], fields: readonly Field[]): Schema {
  const shown = [...new Set(fields)].filter((field) => !fixed.some(({ name }) => name === field.name));
  const properties = shown.map((field) => ({
    ...propertyOf(field, "stored"),
    ...(record.keys.includes(field) && { required: true }),
  }));
  const isCut = fixed.some(({ schema }) => schema.clip) || someField(shown, ({ spec }) => spec.clip);
  return objectOf([...fixed, ...properties, ...(isCut ? [TRUNCATED] : [])]);
}

/** The fields that name a row, each under the name that the tool gives it. */
export function keyNames({ mixed }: DraftTool, record: DraftRecord): (readonly [string, Field])[] {
  return record.keys.map((key) => [mixed ? "id" : key.name, key]);
}

export function idOf(tool: DraftTool, record: DraftRecord): NamedSchema[] {
  return keyNames(tool, record).map(([name, { typeName }]) =>
    always(name, { type: typeName === "integer" ? "integer" : "string" }),
  );
}

export function typeOf({ records }: DraftTool): Schema {
  return { type: "string", enum: records.map(({ name }) => name) };
}

/** What tells the rows of one record from the others in a union. */
export function tagOf({ name }: DraftRecord): NamedSchema {
  return always("type", { type: "string", const: name });
}

export function taggedRecord({ properties }: Schema): string {
  return String(properties?.type?.const);
}

/** Hits of several records share one schema, so the shortest clip among them holds for all. */
export function titleOf(records: readonly DraftRecord[]): NamedSchema {
  const clips = records.flatMap((record) => record.title?.spec.clip ?? []);
  return always("title", defined({ type: "string", clip: clips.length > 0 ? Math.min(...clips) : undefined }));
}
