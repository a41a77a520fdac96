import { holds } from "../schema/condition.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../schema/schema.js";
import { uses } from "../schema/walk.js";
import { htmlText } from "../text/html.js";

export const hasSearchableText = (schema: Schema): boolean => uses(schema, "searchable");

/** All that search may know of a row: its searchable text, without secrets and without HTML tags. */
export function searchTexts(schema: Schema, values: Values, insideSearchable = false): string[] {
  return fieldsOf(schema).flatMap(([name, field]) => {
    if (holds(field.secret, values)) return [];
    const isSearchable = field.searchable ?? insideSearchable;
    return [own(values, name)].flat().flatMap((value) => {
      if (isValues(value)) return searchTexts(field.items ?? field, value, isSearchable);
      if (typeof value !== "string" || !isSearchable) return [];
      return holds(field.html, values) ? htmlText(value) : value;
    });
  });
}
