import * as Type from "typebox/type";
import { KEYWORDS, TYPE, type WrittenKeywords } from "../keywords/all-keywords.js";
import { either, keys } from "./building-blocks.js";

export interface FieldSpec extends WrittenKeywords {
  /** Only a setting of the config has one. */
  readonly env?: string;
}

export type FieldsSpec = Readonly<Record<string, string | FieldSpec>>;

const FIELD_KEYS = Object.fromEntries(KEYWORDS.map(({ name, schema }) => [name, schema]));

/** A field may hold fields, so its schema stands apart where others can refer to it. */
export const DEFINITIONS: object = {
  field: either(`A map of keywords, or only a type: ${TYPE}`, Type.String(), keys("A field.", FIELD_KEYS)),
};
