import type { Visit } from "../../definition/console.js";
import { holds } from "../../schema/condition.js";
import { fieldsOf, isValues, own, type Schema } from "../../schema/schema.js";
import { shorten } from "../../text/code-points.js";
import { tidy } from "./form-values.js";
import { isFreeForm, itemOf, labelOf, valueLabel } from "./labels.js";
import type { Clash, Step } from "./merge.js";
import { boxOf } from "./offered-fields.js";
import { part } from "./prints.js";
import type { Titles } from "./references.js";

interface Setting {
  readonly choices: Titles;
  readonly t: Visit["t"];
}

/** What the view `console/clash` draws: where the value is, and both sides to choose from. */
export function shownClash(clash: Clash, setting: Setting): object {
  const { t } = setting;
  const isRow = clash.steps.slice(-1).some((step) => "at" in step);
  const sides = (["mine", "theirs"] as const).map((side) => ({
    label: side === "mine" ? t("Yours") : t("Saved meanwhile"),
    value: clash.choices[side],
    isChosen: clash.chosen === side,
    lines: isRow && clash[side] === undefined ? [] : linesOf(clash.field, clash[side], clash.isSecret, setting),
    instead: isRow ? t("Removed") : t("Empty"),
  }));
  return { name: clash.name, label: clash.steps.map((step) => stepLabel(step, t)).join(" › "), sides };
}

function stepLabel(step: Step, t: Visit["t"]): string {
  if ("name" in step) return fieldLabel(step.name, step.field, t);
  const naming = fieldsOf(step.item).find(
    ([name, field]) => field.type === "string" && !field.secret && part(step.row, name),
  );
  return naming ? shorten(String(part(step.row, naming[0])), 40) : String(step.at + 1);
}

function fieldLabel(name: string, field: Schema, t: Visit["t"]): string {
  return name.endsWith(boxOf("")) ? t("Hide from AI clients") : labelOf(name, field, t);
}

function linesOf(field: Schema, value: unknown, isSecret: boolean, setting: Setting, label?: string): object[] {
  const { choices, t } = setting;
  if (field.type === "boolean" && !label) return [{ text: valueLabel(field, value === true, t), isSecret }];
  if (tidy(value) === undefined) return [];
  if (field.items && Array.isArray(value))
    return value.flatMap((item) => linesOf(itemOf(field), item, isSecret, setting, label));
  if (field.properties && isValues(value)) {
    return fieldsOf(field).flatMap(([name, inner]) =>
      linesOf(inner, own(value, name), holds(inner.secret, value), setting, fieldLabel(name, inner, t)),
    );
  }
  if (field.enum || field.type === "boolean") return [{ label, text: valueLabel(field, value, t), isSecret }];
  const text = isFreeForm(field) ? JSON.stringify(value, null, 2) : String(value);
  return [{ label, text: choices.get(field.references ?? "")?.get(text) ?? text, isSecret }];
}
