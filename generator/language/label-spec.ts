import type { TUnsafe } from "typebox/type";
import type { Label } from "../../runtime/schema/label.js";
import { either, keys, PROSE, text } from "./building-blocks.js";

export type LabelSpec = string | Label;

export function labelSpec(what: string): TUnsafe<LabelSpec> {
  const languages = keys("A label in each language.", {
    en: text("In English.", PROSE),
    zh: text("In Simplified Chinese.", PROSE),
  });
  const description = `What the console calls ${what}, as in { en: Ticket, zh: 工单 }. Plain text is English.`;
  return either(description, text("In English.", PROSE), languages);
}

export function labelModel(written: LabelSpec | undefined): Label | undefined {
  return typeof written === "string" ? { en: written } : written && { ...written };
}
