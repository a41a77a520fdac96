import type { Visit } from "../../definition/console.js";
import { holds } from "../../schema/condition.js";
import type { Mistake } from "../../schema/mistakes.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { childPath } from "../../schema/walk.js";
import type { RowKeys } from "./form-values.js";
import type { Loss } from "./html-losses.js";
import { isFreeForm, itemOf, labelOf, valueLabel } from "./labels.js";
import { wordMistake } from "./mistake-words.js";
import { boxOf } from "./offered-fields.js";
import { listOf } from "./prints.js";
import type { Titles } from "./references.js";
import { shownTitle } from "./shown-fields.js";

export interface FormSetting {
  readonly choices: Titles;
  /** A new row starts from the defaults. */
  readonly isNew: boolean;
  /** The stored values that the form does not offer, which a condition may test. */
  readonly fixed: Values;
  /** Set for a form that is shown again as it was sent. */
  readonly keys?: RowKeys;
  /** Each control takes its own out, which leaves those that have no control. */
  readonly mistakes: Set<Mistake>;
  readonly losses?: ReadonlyMap<string, Loss>;
  readonly t: Visit["t"];
}

/** Whether `secret` or `html` applies now, and whether typing can change that. */
interface Applies {
  readonly now: boolean;
  readonly isLive: boolean;
}

interface Slot {
  /** The control's name: the way to its value, with dots and the rows' keys. */
  readonly name: string;
  /** The way to its value as a mistake gives it. */
  readonly path: string;
  readonly label: string;
  readonly isRequired: boolean;
  readonly secret?: Applies;
  readonly html?: Applies;
}

/** A text with a higher limit than this is meant to be long, unless that is only the generator's default. */
const LONGEST_LINE = 1000;
const DEFAULT_LENGTH = 100_000;
const INPUT_TYPES: Readonly<Record<string, string>> = { date: "date", email: "email", uri: "url" };

/** What the view `console/control` draws for each field of `schema`. */
export function formControls(schema: Schema, values: Values, setting: FormSetting, parent?: Slot): object[] {
  const fixed = parent ? {} : setting.fixed;
  const within = (name: string): string => (parent ? `${parent.name}.${name}` : name);
  return fieldsOf(schema).flatMap(([name, field]) => {
    if (name.endsWith(boxOf(""))) return [];
    const value = own(values, name) ?? (setting.isNew ? field.default : undefined);
    const applies = (when: Schema["secret"]) =>
      when && { now: holds(when, fixed) || holds(when, values), isLive: !holds(when, fixed) };
    const slot = {
      name: within(name),
      path: childPath(parent?.path ?? "", name),
      label: labelOf(name, field, setting.t),
      isRequired: Boolean(schema.required?.includes(name)) && (parent?.isRequired ?? true),
      secret: applies(field.secret),
      html: applies(field.html),
    };
    const box = own(schema.properties, boxOf(name)) && {
      name: within(boxOf(name)),
      isChecked: own(values, boxOf(name)),
    };
    return {
      ...controlOf(field, value, slot, setting),
      box,
      isRevealed: Boolean(field.revealTo?.length),
      hasNotes: true,
    };
  });
}

function controlOf(field: Schema, value: unknown, slot: Slot, setting: FormSetting): object {
  const drawn = drawnAs(field, value, slot, setting);
  // The controls inside this one have taken theirs by now.
  const isHere = ({ path }: Mistake): boolean =>
    path.startsWith(slot.path) && /^($|[.[])/.test(path.slice(slot.path.length));
  const mistakes = [...setting.mistakes].filter(isHere);
  for (const mistake of mistakes) setting.mistakes.delete(mistake);
  const error = [...new Set(mistakes.map((mistake) => wordMistake(mistake, setting.t)))].join(" ");
  return { ...slot, hint: field.description, error, loss: setting.losses?.get(slot.path), ...drawn };
}

function drawnAs(field: Schema, value: unknown, slot: Slot, setting: FormSetting): object {
  const { t } = setting;
  if (field.items) {
    // A row that is left blank is dropped, so nothing in one is required.
    const row = (item: unknown, key: string, index: number) => {
      const place = { name: `${slot.name}.${key}`, path: childPath(slot.path, index) };
      return controlOf(itemOf(field), item, { ...slot, ...place, isRequired: false }, setting);
    };
    const placeholder = `#${slot.name.split(".").length}#`;
    const items = listOf(value);
    const rows = items.map((item, index) => row(item, shownKey(setting.keys?.get(items)?.[index], index), index));
    return { list: { rows, placeholder, blank: row(undefined, placeholder, -1) } };
  }
  if (field.properties) return { group: formControls(field, isValues(value) ? value : {}, setting, slot) };
  if (field.type === "boolean") return { checkbox: { isChecked: value === true } };

  const isJson = isFreeForm(field) && value !== undefined && !(setting.keys && field.type && typeof value === "string");
  const text = isJson ? JSON.stringify(value, null, 2) : String(value ?? "");
  const titles = setting.choices.get(field.references ?? "");
  const options =
    field.enum?.map((each) => [String(each), valueLabel(field, each, t)] as const) ??
    (titles && [...titles].map(([id, title]) => [id, shownTitle(title, t)] as const));
  if (options) {
    const known = new Map(options);
    // A value that is no longer a choice stays until it is changed.
    if (text !== "" && !known.has(text)) known.set(text, field.enum ? text : t("No longer there"));
    const listed = [...known].map(([choice, label]) => ({ value: choice, label, isSelected: choice === text }));
    return { select: { options: listed, hasBlank: !slot.isRequired || text === "" } };
  }
  if (field.type === "integer" || field.type === "number") {
    const step = field.type === "integer" ? "1" : "any";
    const type = slot.secret ? "text" : "number";
    return { text, input: { type, step, min: field.minimum?.toString(), max: field.maximum?.toString() } };
  }
  return textControl(field, text, slot);
}

/** A row keeps the name that ties it to the form's base. A new one gets a name that the page's script never gives. */
function shownKey(sent: string | undefined, index: number): string {
  return sent === undefined ? String(index) : /^\d+$/.test(sent) ? sent : `typed${index}`;
}

function textControl(field: Schema, text: string, slot: Slot): object {
  const { maxLength = DEFAULT_LENGTH, format = "" } = field;
  const isRequired = slot.isRequired && Boolean(field.notBlank || field.minLength || format);
  const lines = text.split(/\r\n?|\n/).length;
  const isLong = !format && maxLength > LONGEST_LINE && maxLength !== DEFAULT_LENGTH && !field.secret;
  const isDocument = Boolean(field.html || field.clip || isLong);
  if (lines > 1 || isDocument || isFreeForm(field)) {
    return { isRequired, text, textarea: { isDocument, isJson: isFreeForm(field), rows: Math.min(lines, 20) } };
  }
  const type = (!slot.secret?.now && own(INPUT_TYPES, format)) || "text";
  const example = format === "date-time" ? "2026-01-31T09:30:00Z" : field.examples?.[0];
  return { isRequired, text, input: { type, example, canGrow: !format && maxLength > LONGEST_LINE } };
}

/** The names of the fields to which `secret` or `html` applies, in a form that is still being filled in. */
export function namesWhere(
  keyword: "secret" | "html",
  schema: Schema,
  values: Values,
  keys: RowKeys,
  parent = "",
): string[] {
  return fieldsOf(schema).flatMap(([name, field]) => {
    const value = own(values, name);
    if (holds(field[keyword], values)) return parent + name;
    const inside = (item: unknown, way: string) =>
      isValues(item) ? namesWhere(keyword, field.items ?? field, item, keys, `${parent}${way}.`) : [];
    if (!Array.isArray(value)) return inside(value, name);
    return value.flatMap((item, index) => inside(item, `${name}.${keys.get(value)?.[index]}`));
  });
}
