import { holds } from "../schema/condition.js";
import type { Schema, Values } from "../schema/schema.js";
import { findMistakes } from "../schema/validator.js";
import { anyField, childPath, eachValue, mapFields } from "../schema/walk.js";
import { cleanHtml, HtmlTooDeep } from "../text/html.js";
import { invalidArguments } from "./validate.js";

const hasHtml = anyField((field) => field.html);

/** Cleans every HTML field of a record that is about to be stored. */
export function cleanMarkup(schema: Schema, values: Values): Values {
  if (!hasHtml(schema)) return values;
  return mapFields(schema, values, (value, { field, holder, path }) =>
    holds(field.html, holder)
      ? eachValue(value, (html, index) => cleanOne(field.items ?? field, String(html), childPath(path, index)))
      : value,
  );
}

function cleanOne(field: Schema, html: string, path: string): string {
  let cleaned: string;
  try {
    cleaned = cleanHtml(html);
  } catch (error) {
    throw error instanceof HtmlTooDeep ? invalidArguments([`${path}: ${error.message.replace(/\.$/, "")}`]) : error;
  }
  // Cleaning can leave nothing, or make the text longer by escaping it.
  const mistakes = cleaned === html ? [] : findMistakes(field, cleaned, "in", path);
  if (mistakes.length > 0) throw invalidArguments(mistakes.map((mistake) => `${mistake} once its HTML is cleaned`));
  return cleaned;
}
