import { invalidArguments } from "../base/tool-error.js";
import { holds } from "../schema/condition.js";
import type { Schema, Values } from "../schema/schema.js";
import { findMistakes } from "../schema/validator.js";
import { childPath, eachValue, mapFields } from "../schema/walk.js";
import { cleanHtml, HtmlTooDeep } from "../text/html.js";

type Refusal = (mistakes: string[]) => Error;

/** Cleans every HTML field of a record that is about to be stored. A row that no caller sent needs its own `refusal`. */
export function cleanMarkup(schema: Schema, values: Values, refusal: Refusal = invalidArguments): Values {
  return mapFields("html", schema, values, (value, { field, holder, path }) =>
    holds(field.html, holder)
      ? eachValue(value, (html, index) => cleanOne(field.items ?? field, String(html), childPath(path, index), refusal))
      : value,
  );
}

function cleanOne(field: Schema, html: string, path: string, refusal: Refusal): string {
  let cleaned: string;
  try {
    cleaned = cleanHtml(html);
  } catch (error) {
    throw error instanceof HtmlTooDeep ? refusal([`${path}: ${error.message.replace(/\.$/, "")}`]) : error;
  }
  // Cleaning can leave nothing, or make the text longer by escaping it.
  const mistakes = cleaned === html ? [] : findMistakes(field, cleaned, "in", path);
  if (mistakes.length > 0) throw refusal(mistakes.map((mistake) => `${mistake} once its HTML is cleaned`));
  return cleaned;
}
