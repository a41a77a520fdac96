import type { Schema } from "../../../runtime/schema/schema.js";
import { count, keys } from "../../language/building-blocks.js";
import type { DraftTool } from "../../language/tool.js";
import { always, type NamedSchema, objectOf, optional } from "../../model/field-schema.js";

export const PageSpec = keys("The size of a page of a list or search.", {
  default: count("The size when no limit is given. Default: 20.", 1, 1000),
  max: count("The highest limit. Default: 100.", 1, 1000),
});

export const QUERY: Schema = { type: "string", maxLength: 1000 };

export const CURSOR: NamedSchema = optional("cursor", { type: "string", maxLength: 4096, emptyIsAbsent: true });

export function pageArguments({ spec: { page } }: DraftTool): NamedSchema[] {
  const maximum = page?.max ?? Math.max(100, page?.default ?? 0);
  return [
    optional("limit", { type: "integer", minimum: 1, maximum, default: page?.default ?? Math.min(20, maximum) }),
    CURSOR,
  ];
}

export function pageOf(items: Schema): Schema {
  return objectOf([
    always("items", { type: "array", items }),
    always("nextCursor", { type: "string", nullable: true }),
  ]);
}
