import { holds } from "../schema/condition.js";
import { InvalidValues, type Mistake, mistakeAt } from "../schema/mistakes.js";
import type { Schema, Values } from "../schema/schema.js";
import { mistakesOf } from "../schema/validator.js";
import { childPath, eachValue, mapFields } from "../schema/walk.js";
import { cleanHtml, HtmlTooDeep } from "../text/html.js";

type Refusal = (mistakes: Mistake[]) => Error;

/** Cleans every HTML field of a record that is about to be stored. A row that no caller sent needs its own `refusal`. */
export function cleanMarkup(schema: Schema, values: Values, refusal?: (lines: string[]) => Error): Values {
  const refuse: Refusal = (mistakes) => refusal?.(mistakes.map(({ line }) => line)) ?? new InvalidValues(mistakes);
  return mapFields("html", schema, values, (value, { field, holder, path }) =>
    holds(field.html, holder)
      ? eachValue(value, (html, index) => cleanOne(field.items ?? field, String(html), childPath(path, index), refuse))
      : value,
  );
}

function cleanOne(field: Schema, html: string, path: string, refusal: Refusal): string {
  let cleaned: string;
  try {
    cleaned = cleanHtml(html);
  } catch (error) {
    throw error instanceof HtmlTooDeep
      ? refusal([mistakeAt(path, "htmlDepth", error.message.replace(/\.$/, ""))])
      : error;
  }
  // Cleaning can leave nothing, or make the text longer by escaping it.
  const mistakes = cleaned === html ? [] : mistakesOf(field, cleaned, "in", path);
  if (mistakes.length === 0) return cleaned;
  const once = (each: Mistake): Mistake => ({
    path,
    rule: "cleaned",
    setting: each,
    line: `${each.line} once its HTML is cleaned`,
  });
  throw refusal(mistakes.map(once));
}
