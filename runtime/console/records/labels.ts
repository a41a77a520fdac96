import type { Visit } from "../../definition/console.js";
import type { Schema } from "../../schema/schema.js";
import { wordsOf } from "../language.js";

/** A reference shows its target's title and not the id, so `groupId` is "Group". */
export function labelOf(name: string, field: Schema, t: Visit["t"]): string {
  return t(wordsOf(field.references ? name.replace(/(?<=.)(Id|_id)(s?)$/, "$2") : name));
}

/** A list's annotations sit on the list, and hold for each of its items. */
export function itemOf({ items, secret, html, references }: Schema): Schema {
  return { ...items, secret, html, references };
}

/** Whether a value is too free for controls, and so is shown and typed as JSON. */
export function isFreeForm({ type, properties, enum: choices }: Schema): boolean {
  return type === "object" ? !properties : type === undefined && !choices;
}
