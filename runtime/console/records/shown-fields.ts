import type { Visit } from "../../definition/console.js";
import type { RecordDefinition } from "../../definition/record.js";
import { holds } from "../../schema/condition.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { shorten } from "../../text/code-points.js";
import { MASK } from "../../text/mask.js";
import { formattedHtml, formattedMarkdown } from "./formatted.js";
import { isFreeForm, itemOf, labelOf, valueLabel } from "./labels.js";
import type { Titles } from "./references.js";

interface Setting {
  readonly titles: Titles;
  readonly omit?: readonly string[];
  readonly markdown?: readonly string[];
  readonly t: Visit["t"];
}

const LONGEST_LINE = 200;

/** What the view `console/value` draws for each field that is set. It holds no secret, but only the way to one. */
export function shownFields(schema: Schema, values: Values, setting: Setting, parent = ""): object[] {
  return fieldsOf(schema).flatMap(([name, field]) => {
    const value = own(values, name);
    const isEmpty = value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
    if (isEmpty || setting.omit?.includes(parent.replace(/\.\d+/g, "") + name)) return [];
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
  if (title !== undefined) return { link: { record: field.references, id: text, title: shownTitle(title, setting.t) } };
  if (holds(field.html, holder)) return { html: formattedHtml(text), isWide: true };
  if (setting.markdown?.includes(path)) return { html: formattedMarkdown(text), isWide: true };
  if (field.format === "date-time") return { instant: text };
  if (field.enum || typeof value === "boolean") return { badge: valueLabel(field, value, setting.t) };
  return { text, isWide: text.length > LONGEST_LINE || text.includes("\n"), canCopy: typeof value === "string" };
}

/** The short values that a list shows beside a row's title. */
export function summaryOf({ fields, titleField }: RecordDefinition, values: Values, t: Visit["t"]): object[] {
  return fieldsOf(fields).flatMap(([name, field]) => {
    const value = own(values, name);
    const isPlain =
      value !== undefined && typeof value !== "object" && !field.secret && !field.html && !field.references;
    if (!field.summary || name === titleField || !isPlain) return [];
    const text = field.enum || typeof value === "boolean" ? valueLabel(field, value, t) : shorten(String(value), 40);
    return { label: labelOf(name, field, t), text };
  });
}

/** A title in which nothing shows would leave nothing to click. */
export function shownTitle(title: string, t: Visit["t"]): string {
  return /[^\p{White_Space}\p{Default_Ignorable_Code_Point}\p{Cc}\u2800]/u.test(title) ? title : t("Untitled");
}
