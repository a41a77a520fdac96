import type { Visit } from "../../definition/console.js";
import type { RecordDefinition } from "../../definition/record.js";
import type { ServerDefinition } from "../../definition/server.js";
import type { Label } from "../../schema/label.js";
import { own, type Schema } from "../../schema/schema.js";
import { pluralOf, wordsOf } from "../language.js";

type Translate = Visit["t"];
type Named = Pick<RecordDefinition, "name" | "label" | "plural">;
type Server = Pick<ServerDefinition, "records" | "policy">;

/** Where the spec has no label in the visitor's language, its English or else `words` is looked up like any text. */
function inLanguage(label: Label | undefined, words: string, t: Translate): string {
  return t("{label}", { label: { en: words, ...label } });
}

/** A reference shows its target's title and not the id, so `groupId` is "Group". */
export function labelOf(name: string, field: Schema, t: Translate): string {
  return inLanguage(field.label, wordsOf(field.references ? name.replace(/(?<=.)(Id|_id)(s?)$/, "$2") : name), t);
}

/** One of an enum's values, or a boolean. */
export function valueLabel(field: Schema, value: unknown, t: Translate): string {
  const words = typeof value === "boolean" ? (value ? "Yes" : "No") : String(value);
  return inLanguage(own(field.labels, String(value)), words, t);
}

/** `one` stands alone, `many` heads a list, and `within` goes inside a sentence such as "New {kind}". */
export function recordLabel({ name, label, plural }: Named, form: "one" | "many" | "within", t: Translate): string {
  const one = label?.en ?? wordsOf(name);
  if (form === "many") return inLanguage({ zh: label?.zh, ...plural }, pluralOf(one), t);
  // An abbreviation such as "FAQ" keeps its capitals.
  const words = form === "one" ? one : one.replace(/^\p{Lu}(?!\p{Lu})/u, (first) => first.toLowerCase());
  const said = inLanguage({ zh: label?.zh }, words, t);
  const alone = inLanguage(label, one, t);
  // Whoever translated "Ticket" need not translate "ticket" too.
  return said === words && alone !== one ? alone : said;
}

/** A row of the matrix, which need not be a record. */
export function resourceLabel({ records }: Server, name: string, t: Translate): string {
  return recordLabel(records.find((record) => record.name === name) ?? { name }, "one", t);
}

/** `read:ticket` is "Read: Ticket". */
export function cellLabel(server: Server, cell: string, t: Translate): string {
  const [verb = "", resource = ""] = cell.split(":");
  return t("{verb}: {resource}", { verb: t(wordsOf(verb)), resource: resourceLabel(server, resource, t) });
}

export function roleLabel({ policy }: Server, role: string, t: Translate): string {
  return inLanguage(own(policy.roleLabels, role), role, t);
}

export function switchLabel({ policy }: Server, name: string, t: Translate): string {
  return inLanguage(own(policy.switches, name)?.label, name, t);
}

/** A list's annotations sit on the list, and hold for each of its items. */
export function itemOf({ items, secret, html, references, labels }: Schema): Schema {
  return { ...items, secret, html, references, labels };
}

/** Whether a value is too free for controls, and so is shown and typed as JSON. */
export function isFreeForm({ type, properties, enum: choices }: Schema): boolean {
  return type === "object" ? !properties : type === undefined && !choices;
}
