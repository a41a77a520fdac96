import { Parser } from "htmlparser2";
import { holds } from "../../schema/condition.js";
import type { Schema, Values } from "../../schema/schema.js";
import { childPath, eachValue, mapFields } from "../../schema/walk.js";
import { shorten } from "../../text/code-points.js";
import { cleanHtml, HtmlTooDeep } from "../../text/html.js";
import { formattedHtml } from "./formatted.js";

/** What cleaning would take out of one HTML value, and how the rest would look. */
export interface Loss {
  readonly removed: readonly string[];
  readonly left: string;
}

const MOST_SHOWN = 20;

/** The losses of the HTML in `values`, by its path. What is stored already has been through this once. */
export function htmlLosses(schema: Schema, values: Values, stored: Values = {}): Map<string, Loss> {
  const known = new Set(htmlIn(schema, stored).values());
  const losses = new Map<string, Loss>();
  for (const [path, html] of htmlIn(schema, values)) {
    const removed = known.has(html) ? [] : removedFrom(html);
    if (removed.length > 0) losses.set(path, { removed, left: formattedHtml(html) });
  }
  return losses;
}

function htmlIn(schema: Schema, values: Values): Map<string, string> {
  const found = new Map<string, string>();
  mapFields("html", schema, values, (value, { field, holder, path }) =>
    eachValue(value, (html, index) => holds(field.html, holder) && found.set(childPath(path, index), String(html))),
  );
  return found;
}

/** Compares the markup before and after the one cleaner, so that no second list of what it allows can drift. */
function removedFrom(html: string): string[] {
  let cleaned: string;
  try {
    cleaned = cleanHtml(html);
  } catch (error) {
    // Saving refuses it, and says why.
    if (error instanceof HtmlTooDeep) return [];
    throw error;
  }
  const kept = markupOf(cleaned);
  const lost = [...markupOf(html)].filter(([key, { tag }]) => !kept.has(key) && (tag === undefined || kept.has(tag)));
  return lost.slice(0, MOST_SHOWN).map(([, { source }]) => shorten(source, 80));
}

/** Each kind of tag, attribute and comment as it was first written. An attribute names its `tag`. */
function markupOf(html: string): Map<string, { source: string; tag?: string }> {
  const found = new Map<string, { source: string; tag?: string }>();
  const add = (key: string, source: string, tag?: string) => found.has(key) || found.set(key, { source, tag });
  const source = (): string => html.slice(parser.startIndex, parser.endIndex + 1);
  let parsedTo = 0;
  const passed = (): void => {
    parsedTo = Math.max(parsedTo, parser.endIndex + 1);
  };
  const other = (): void => {
    add(source(), source());
    passed();
  };
  const parser: Parser = new Parser({
    onopentag(tag, attributes) {
      add(tag, source());
      passed();
      for (const [name, value] of Object.entries(attributes)) {
        // The cleaner respells the styles that it keeps.
        for (const piece of name === "style" ? value.split(";") : [value]) {
          const plain = piece.replace(/\s|!important/gi, "").toLowerCase();
          if (plain) add(`${tag} ${name} ${plain}`, `${name}="${piece.trim()}"`, tag);
        }
      }
    },
    ontext: passed,
    oncomment: other,
    onprocessinginstruction: other,
  });
  parser.end(html);
  // A tag that is never closed, as in "a <b", takes the rest of the text with it.
  const rest = /<[a-z][^>]*$/i.exec(html.slice(Math.max(parsedTo, html.lastIndexOf(">") + 1)))?.[0];
  if (rest) add(rest, rest);
  return found;
}
