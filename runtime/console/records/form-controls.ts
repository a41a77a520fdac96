import type { Visit } from "../../definition/console.js";
import { holds } from "../../schema/condition.js";
import { fieldsOf, isValues, own, type Schema, type Values } from "../../schema/schema.js";
import { isFreeForm, itemOf, labelOf } from "./labels.js";
import type { Titles } from "./references.js";

export interface FormSetting {
  readonly choices: Titles;
  /** A new row starts from the defaults. */
  readonly isNew: boolean;
  readonly t: Visit["t"];
}

interface Slot {
  /** The control's name: the path to its value, with dots. */
  readonly name: string;
  readonly label: string;
  readonly isRequired: boolean;
  readonly isSecret: boolean;
}

/** Up to here a text is one line. The generator's default is longer, and a longer one still is a document. */
const LONGEST_LINE = 1000;
const DEFAULT_LENGTH = 100_000;
const INPUT_TYPES: Readonly<Record<string, string>> = { date: "date", email: "email", uri: "url" };

/** What the view `console/control` draws for each field of `schema`. */
export function formControls(schema: Schema, values: Values, setting: FormSetting, parent?: Slot): object[] {
  return fieldsOf(schema).map(([name, field]) => {
    const value = own(values, name) ?? (setting.isNew ? field.default : undefined);
    const isRequired = Boolean(schema.required?.includes(name)) && (parent?.isRequired ?? true);
    const slot = {
      name: parent ? `${parent.name}.${name}` : name,
      label: labelOf(name, field, setting.t),
      isRequired,
      isSecret: holds(field.secret, values),
    };
    return controlOf(field, value, slot, setting);
  });
}

function controlOf(field: Schema, value: unknown, slot: Slot, setting: FormSetting): object {
  const common = { ...slot, hint: field.description };
  if (field.items) {
    // A row that is left blank is dropped, so nothing in one is required.
    const row = (item: unknown, index: number | string) =>
      controlOf(itemOf(field), item, { ...slot, name: `${slot.name}.${index}`, isRequired: false }, setting);
    const placeholder = `#${slot.name.split(".").length}#`;
    const rows = (Array.isArray(value) ? value : []).map(row);
    return { ...common, list: { rows, placeholder, blank: row(undefined, placeholder) } };
  }
  if (field.properties) return { ...common, group: formControls(field, isValues(value) ? value : {}, setting, slot) };
  if (field.type === "boolean") return { ...common, checkbox: { isChecked: value === true } };

  const isJson = isFreeForm(field) && value !== undefined;
  const text = isJson ? JSON.stringify(value, null, 2) : String(value ?? "");
  const options =
    field.enum?.map((each) => [String(each), setting.t(String(each))] as const) ??
    setting.choices.get(field.references ?? "");
  if (options) {
    const known = new Map(options);
    // A value that is no longer a choice stays until it is changed.
    if (text !== "" && !known.has(text)) known.set(text, field.enum ? text : setting.t("No longer there"));
    const listed = [...known].map(([choice, label]) => ({ value: choice, label, isSelected: choice === text }));
    return { ...common, select: { options: listed, hasBlank: !slot.isRequired || text === "" } };
  }
  if (field.type === "integer" || field.type === "number") {
    const step = field.type === "integer" ? "1" : "any";
    const type = slot.isSecret ? "text" : "number";
    return { ...common, text, input: { type, step, min: field.minimum?.toString(), max: field.maximum?.toString() } };
  }

  const { maxLength = DEFAULT_LENGTH, format = "" } = field;
  const isRequired = slot.isRequired && Boolean(field.notBlank || field.minLength || format);
  const lines = text.split("\n").length;
  if (lines === 1 && !isFreeForm(field) && (maxLength <= LONGEST_LINE || format)) {
    const type = (!slot.isSecret && own(INPUT_TYPES, format)) || "text";
    const example = format === "date-time" ? "2026-01-31T09:30:00Z" : field.examples?.[0];
    return { ...common, isRequired, text, input: { type, example } };
  }
  const isDocument = Boolean(field.html || field.clip || maxLength > DEFAULT_LENGTH);
  return {
    ...common,
    isRequired,
    text,
    textarea: { isDocument, isJson: isFreeForm(field), rows: Math.min(lines, 20) },
  };
}
