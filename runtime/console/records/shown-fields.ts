import sanitizeHtml from "sanitize-html";
import type { Visit } from "../../definition/console.js";
import type { RecordDefinition } from "../../definition/record.js";
import { holds } from "../../schema/condition.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { shorten } from "../../text/code-points.js";
import { WHITELIST } from "../../text/html/whitelist.js";
import { cleanHtml } from "../../text/html.js";
import { MASK } from "../../text/mask.js";
import { isFreeForm, itemOf, labelOf } from "./labels.js";
import type { Titles } from "./references.js";

interface Setting {
  readonly titles: Titles;
  readonly omit?: readonly string[];
  readonly t: Visit["t"];
}

const LONGEST_LINE = 200;

/** What the view `console/value` draws for each field that is set. It holds no secret, but only the way to one. */
export function shownFields(schema: Schema, values: Values, { omit, ...setting }: Setting, parent = ""): object[] {
  return fieldsOf(schema).flatMap(([name, field]) => {
    const value = own(values, name);
    const isEmpty = value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
    if (isEmpty || omit?.includes(name)) return [];
    return { label: labelOf(name, field, setting.t), ...shownValue(field, value, values, parent + name, setting) };
  });
}

function shownValue(field: Schema, value: unknown, holder: Values, path: string, setting: Setting): object {
  if (field.items && Array.isArray(value)) {
    return { list: value.map((item, index) => shownValue(itemOf(field), item, holder, `${path}.${index}`, setting)) };
  }
  if (field.properties && isValues(value)) return { group: shownFields(field, value, setting, `${path}.`) };
  if (holds(field.secret, holder)) return { secret: { path, canReveal: value !== MASK } };
  if (isFreeForm(field)) return { json: JSON.stringify(value, null, 2) };
  const text = String(value);
  const title = setting.titles.get(field.references ?? "")?.get(text);
  if (title === "") return { badge: setting.t("No longer there") };
  if (title !== undefined) return { link: { record: field.references, id: text, title } };
  if (holds(field.html, holder)) return { html: inertHtml(text), isWide: true };
  if (field.format === "date-time") return { instant: text };
  if (field.enum || typeof value === "boolean") return { badge: wordFor(value, setting.t) };
  return { text, isWide: text.length > LONGEST_LINE || text.includes("\n"), canCopy: typeof value === "string" };
}

function wordFor(value: unknown, t: Visit["t"]): string {
  return t(typeof value === "boolean" ? (value ? "Yes" : "No") : String(value));
}

/** The short values that a list shows beside a row's title. */
export function summaryOf({ fields, titleField }: RecordDefinition, values: Values, t: Visit["t"]): object[] {
  return fieldsOf(fields).flatMap(([name, field]) => {
    const value = own(values, name);
    const isPlain =
      value !== undefined && typeof value !== "object" && !field.secret && !field.html && !field.references;
    if (!field.summary || name === titleField || !isPlain) return [];
    const text = field.enum || typeof value === "boolean" ? wordFor(value, t) : shorten(String(value), 40);
    return { label: labelOf(name, field, t), text };
  });
}

/**
 * Stored HTML is cleaned again, since a `table:` record's never was. It then loses its classes, which could dress it
 * as the console, and its outside images, which would tell their site that it was read. The policy allows no `style`
 * attribute, so the console's script applies that.
 */
function inertHtml(html: string): string {
  return sanitizeHtml(cleanHtml(html), {
    allowedTags: WHITELIST.allowedTags,
    allowedAttributes: {
      "*": ["data-style"],
      a: ["href", "title", "rel", "target"],
      img: ["src", "width", "height", "alt", "title"],
    },
    allowedSchemesAppliedToAttributes: [],
    transformTags: {
      "*": (tagName, { style, ...attribs }): sanitizeHtml.Tag => {
        const { src = "", alt } = attribs;
        const link = { rel: "noopener noreferrer", target: "_blank" };
        if (tagName === "img" && !/^data:/i.test(src)) return { tagName, attribs: { alt: alt || src } };
        return {
          tagName,
          attribs: { ...attribs, ...(style && { "data-style": style }), ...(tagName === "a" && link) },
        };
      },
    },
  });
}
