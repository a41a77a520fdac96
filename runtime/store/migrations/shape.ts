import type { RecordDefinition } from "../../definition/record.js";
import { conditionsOf, LOOKS_LIKE_REVISION } from "../../schema/condition.js";
import { fieldsOf, type Schema } from "../../schema/schema.js";
import { allFields } from "../../schema/walk.js";
import type { Layout } from "../layout.js";

/** What a store remembers of a record. Wording and bounds are left out, so changing them migrates nothing. */
export interface StoredRecord extends Layout {
  readonly owned: boolean;
  readonly unique?: RecordDefinition["unique"];
  /** The revision of what `looksLike` matches, if a condition uses it. */
  readonly looksLike?: number;
}

const shapes = new WeakMap<Schema, Schema>();

/** The rules that stored values must keep for every read to work, and those that decide what is indexed. */
export function shapeOf(schema: Schema): Schema {
  const known = shapes.get(schema);
  if (known) return known;
  const { type, required, searchable, secret, html } = schema;
  const shape: Schema = JSON.parse(
    JSON.stringify({
      type,
      enum: schema.enum,
      format: schema.format === "date-time" || schema.format === "decimal" ? schema.format : undefined,
      items: schema.items && shapeOf(schema.items),
      properties:
        schema.properties && Object.fromEntries(fieldsOf(schema).map(([name, field]) => [name, shapeOf(field)])),
      additionalProperties: schema.additionalProperties && shapeOf(schema.additionalProperties),
      anyOf: schema.anyOf?.map(shapeOf),
      required,
      searchable,
      secret,
      html,
    }),
  );
  shapes.set(schema, shape);
  return shape;
}

export function storedRecord(record: RecordDefinition): StoredRecord {
  const { name, fields, indexes = [], owned = false, matched, unique } = record;
  const ifAny = { ...(matched?.length && { matched }), ...(unique?.length && { unique }) };
  return { name, fields: shapeOf(fields), indexes, owned, ...ifAny, ...revisionOf(fields) };
}

export function revisionOf(fields: Schema): Pick<StoredRecord, "looksLike"> {
  const conditions = allFields(fields).flatMap(({ secret, html }) => [...conditionsOf(secret), ...conditionsOf(html)]);
  return conditions.some((condition) => "looksLike" in condition) ? { looksLike: LOOKS_LIKE_REVISION } : {};
}
