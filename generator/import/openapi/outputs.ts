import { ANY_FIELD_NAME, MOST_KEYS } from "../../language/building-blocks.js";
import type { FieldSpec, FieldsSpec } from "../../language/field-spec.js";
import { fieldPath } from "../../model/schema-tree.js";
import { isObject, spelt } from "../plain-schema.js";
import { shortest } from "../shortest.js";
import type { Operation } from "./operations.js";
import { jsonTypeIn } from "./operations.js";
import type { Referred } from "./read-document.js";
import type { Form, View, Viewer } from "./schema-view.js";
import type { Lose } from "./shared-types.js";
import { asType, type SharedTypes } from "./shared-types.js";

const NAME_IN_OUTPUT = new RegExp(ANY_FIELD_NAME.pattern);
/** A nested object with more fields is passed on whole, which keeps every output far below a spec's limits. */
const MOST_NESTED = 40;
const MOST_IN_TYPE = 200;
const MOST_IN_OUTPUT = 800;

/** What the conversion of every schema needs. */
export interface Schemas {
  readonly view: Viewer;
  readonly types: SharedTypes;
  /** For the tool or type that a loss belongs to. */
  loseIn(owner: string): Lose;
}

/** An output's objects may hold types, a type's may hold flat ones, and those hold none. */
type Level = "output" | "type" | "flat";

const isUsable = (name: string): boolean => NAME_IN_OUTPUT.test(name) && name !== "<<" && !name.endsWith("?");

/**
 * The loose form of an operation's replies. Nothing unless each is JSON of one shape, since a reply that does not fit
 * an output fails the call, and without one it is passed on as text.
 */
export function importOutput({ replies }: Operation, schemas: Schemas, lose: Lose): string | FieldsSpec | undefined {
  const written = replies.map((content) => content.get(jsonTypeIn(content) ?? ""));
  if (!written.some(isObject)) return undefined;
  const view = schemas.view(written.length === 1 ? written[0] : { anyOf: written });
  const [form, other] = view.forms;
  if (form?.type === "array" && !other) {
    const items = fieldOf(view, { schemas, lose, path: "items", level: "output", room: { left: MOST_IN_OUTPUT } });
    return { "items?": shortest(items) };
  }
  if (!form || other || !hasFields(form, MOST_KEYS)) {
    lose("", view.losses[0] ?? "has no one set of fields, so the reply is passed on as text");
    return undefined;
  }
  for (const loss of view.losses) lose("", loss);
  const shared = asType(view.shared, form);
  if (shared) return typeOf(shared, form, schemas);
  return fieldsOfForm(form, { schemas, lose, path: "", level: "output", room: { left: MOST_IN_OUTPUT } });
}

interface Place {
  readonly schemas: Schemas;
  readonly lose: Lose;
  readonly path: string;
  readonly level: Level;
  readonly room: { left: number };
}

/** An output drops what it does not name, so an object that may have other names is not spelt out. */
function hasFields({ type, properties, keywords }: Form, most: number): boolean {
  const isOpen = keywords.additionalProperties || keywords.patternProperties;
  return type === "object" && !isOpen && properties.size <= most && [...properties.keys()].some(isUsable);
}

function typeOf(shared: Required<Referred>, form: Form, schemas: Schemas): string {
  return schemas.types.nameOf(shared, "output", (name) => {
    const lose = schemas.loseIn(`the type ${name}`);
    return fieldsOfForm(form, { schemas, lose, path: "", level: "type", room: { left: MOST_IN_TYPE } });
  });
}

function fieldsOfForm({ properties }: Form, place: Place): FieldsSpec {
  const fields = [...properties].flatMap(([name, schema]) => {
    const path = fieldPath(place.path, name);
    if (isUsable(name)) return [[`${name}?`, shortest(fieldOf(place.schemas.view(schema), { ...place, path }))]];
    place.lose(path, "cannot be the name of a field, and is left out");
    return [];
  });
  return Object.fromEntries(fields);
}

function fieldOf(view: View, place: Place, lists = 0): FieldSpec {
  const { schemas, lose, path, level, room } = place;
  for (const loss of view.losses) lose(path, loss);
  const [form, other] = view.forms;
  if (!form || other || (lists > 0 && view.isNullable)) return { type: "any" };
  // Such a number may be too large for an integer of a spec, and keeps every digit as any value.
  if (form.type === "integer" && /^u?int64$/.test(spelt(form.keywords.format))) return { type: "any" };
  if (form.type === "array") {
    const item = lists < 2 ? fieldOf(schemas.view(form.keywords.items), place, lists + 1) : { type: "any" };
    return { ...item, type: `${item.type}[]` };
  }
  if (form.type !== "object" || form.properties.size === 0) return { type: form.type };

  const shared = asType(view.shared, form);
  const isFlat = !holdsObjects(form, schemas.view);
  const cost = form.properties.size + (shared && !isFlat ? MOST_IN_TYPE : 0);
  const fits = level !== "flat" && hasFields(form, level === "output" ? MOST_KEYS : MOST_NESTED) && cost <= room.left;
  if (!fits || (level === "type" && shared && !isFlat)) {
    lose(path, "is cut off, and passed on as any object");
    return { type: "object" };
  }
  room.left -= cost;
  if (shared) return { type: typeOf(shared, form, schemas) };
  return { type: "object", fields: fieldsOfForm(form, { ...place, level: level === "output" ? "type" : "flat" }) };
}

function holdsObjects({ properties }: Form, view: Viewer): boolean {
  const isObjects = (schema: unknown, lists: number): boolean =>
    view(schema).forms.some((form) =>
      form.type === "array" ? lists < 2 && isObjects(form.keywords.items, lists + 1) : form.properties.size > 0,
    );
  return [...properties.values()].some((schema) => isObjects(schema, 0));
}
