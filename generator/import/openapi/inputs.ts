import type { FieldSpec } from "../../language/field-spec.js";
import { defined } from "../../model/defined.js";
import { fieldPath } from "../../model/schema-tree.js";
import { SPEAKS_OF_NULL } from "../import-fields.js";
import type { ForeignSchema } from "../plain-schema.js";
import { isObject, listIn, spelt } from "../plain-schema.js";
import { shortest } from "../shortest.js";
import type { Schemas } from "./outputs.js";
import { prose, sentence } from "./prose.js";
import type { Form, View, Viewer } from "./schema-view.js";
import type { Lose } from "./shared-types.js";
import { asType } from "./shared-types.js";

/** What every model provider takes as the name of an argument. */
export const PORTABLE_NAME: RegExp = /^(?!__proto__$)[\w.-]{1,64}$/;

const DEEPEST = 5;
const LONGEST_DESCRIPTION = 300;
const MOST_VALUES = 200;
/** A larger bound on a length is a library's way to say that there is none. */
const LARGEST_BOUND = 1_000_000;
const FORMATS = /^(date|date-time|uuid|email|uri|ipv4|ipv6|byte)$/;
const UNSTATED = ["multipleOf", "uniqueItems", "not", "if", "minProperties", "maxProperties", "patternProperties"];

/** Where in a tool's arguments a schema stands. */
export interface InputPlace {
  readonly schemas: Schemas;
  readonly lose: Lose;
  readonly path: string;
  /** The forms around it. */
  readonly trail: readonly unknown[];
  /** How many more nested fields the tool may have, and how often one has been cut off so far. */
  readonly room: { left: number; cuts: number };
}

/** A field with a name. Its default is the service's to apply: sent along, it would overwrite in an update. */
export function importNamed(view: View, isRequired: boolean, place: InputPlace, described?: unknown): FieldSpec {
  const { description, title, default: usual } = view.keywords;
  const words = prose(described, LONGEST_DESCRIPTION) || prose(description ?? title, LONGEST_DESCRIPTION);
  const told = !isRequired && isPlain(usual) && usual !== "" ? `Default: ${prose(String(usual), 60)}.` : "";
  const keepNull = view.isNullable && (isRequired || SPEAKS_OF_NULL.test(words));
  if (view.isNullable && !keepNull)
    place.lose(place.path, "takes null as leaving it out, unless you add keepNull: true");
  return defined({
    ...importValue(view, place),
    keepNull: keepNull || undefined,
    description: (told ? `${sentence(words)} ${told}`.trim() : words) || undefined,
  });
}

/** The fields that a request may set, each with whether it must. */
export function writable({ properties, required }: Form, view: Viewer): [string, View, boolean][] {
  return [...new Set([...properties.keys(), ...required])]
    .filter((name) => properties.get(name) !== false)
    .map((name): [string, View, boolean] => [name, view(properties.get(name)), required.has(name)])
    .filter(([, { keywords }]) => keywords.readOnly !== true);
}

export const isPlain = (value: unknown): value is string | number | boolean =>
  typeof value === "boolean" ||
  Number.isFinite(value) ||
  (typeof value === "string" && value.isWellFormed() && !/[\0\ufffd]/.test(value));

function importValue(view: View, place: InputPlace): FieldSpec {
  for (const loss of view.losses) place.lose(place.path, loss);
  const { forms, shared } = view;
  const [form] = forms;
  if (!form || forms.some(({ type }) => type === "any")) return { type: "any" };
  if (forms.length === 1) return importForm(form, place, shared);
  const within = { ...place, trail: [...place.trail, view] };
  if (place.trail.length < DEEPEST) return { anyOf: forms.map((each) => shortest(importForm(each, within))) };
  return cutOff(place, "any");
}

function cutOff({ lose, path, room }: InputPlace, type: string): FieldSpec {
  room.cuts++;
  lose(path, "is cut off, and takes any value of its type");
  return { type };
}

function importForm(form: Form, place: InputPlace, shared?: View["shared"]): FieldSpec {
  const { type, keywords } = form;
  const unstated = UNSTATED.filter((key) => keywords[key]);
  if (unstated.length > 0) place.lose(place.path, `leaves ${unstated.join(" and ")} to the service`);
  if (type === "object") return importObject(form, place, shared);
  if (type !== "array") return importScalar(form, place);
  if (place.path.endsWith("[][][]")) return cutOff(place, "any[]");
  const items = place.schemas.view(keywords.items);
  const { minItems: _, maxItems: __, ...item } = importValue(items, { ...place, path: `${place.path}[]` });
  return { ...item, type: `${item.type ?? "any"}[]`, ...lengths(keywords, "minItems", "maxItems") };
}

function importObject(form: Form, place: InputPlace, shared: View["shared"]): FieldSpec {
  const { schemas, path, room } = place;
  const { additionalProperties: others } = form.keywords;
  const named = form.properties.size > 0 ? writable(form, schemas.view) : [];
  if (named.length === 0 && !isObject(others)) return { type: "object" };
  const mark = shared?.target ?? form.properties;
  const isTooMuch = place.trail.includes(mark) || place.trail.length >= DEEPEST || named.length >= room.left;
  if (isTooMuch || !named.every(([name]) => PORTABLE_NAME.test(name))) return cutOff(place, "object");
  room.left -= named.length + 1;
  const trail = [...place.trail, mark];
  if (named.length === 0) {
    const values = shortest(importValue(schemas.view(others), { ...place, trail, path: `${path}.*` }));
    return { type: "object", values: values === "any" ? undefined : values };
  }
  if (others) place.lose(path, "no longer takes names beside its own");
  const { cuts } = room;
  const fields = Object.fromEntries(
    named.map(([name, view, isRequired]) => [
      isRequired ? name : `${name}?`,
      shortest(importNamed(view, isRequired, { ...place, trail, path: fieldPath(path, name) })),
    ]),
  );
  // Where a part was cut off, another use of the schema may have more of it.
  if (shared && asType(shared, form) && cuts === room.cuts)
    return { type: schemas.types.nameOf(shared, "input", () => fields) };
  return { type: "object", fields };
}

function importScalar({ type, keywords }: Form, { lose, path }: InputPlace): FieldSpec {
  const values = valuesOf(type, listIn(keywords.enum));
  if (values.length > 0 && values.length <= MOST_VALUES) return { type, enum: values };
  if (listIn(keywords.enum).length > 0) lose(path, "leaves its enum to the service");
  if (type === "boolean") return { type };
  if (type !== "string") {
    const bound = (key: "minimum" | "maximum", open: "exclusiveMinimum" | "exclusiveMaximum") => {
      // Before 3.1, the exclusive keyword is a flag on the other.
      const written = keywords[open] === true ? { [open]: keywords[key] } : keywords;
      return numbersIn(written, [key, open]).filter(([, value]) => Math.abs(value) < Number.MAX_SAFE_INTEGER);
    };
    return {
      type,
      ...Object.fromEntries([...bound("minimum", "exclusiveMinimum"), ...bound("maximum", "exclusiveMaximum")]),
    };
  }
  const { pattern, format } = keywords;
  // Written between slashes, it would match nothing that its author meant.
  const isSound = typeof pattern === "string" && isPlain(pattern) && !/^\/.*\/[a-z]*$/s.test(pattern);
  if (pattern !== undefined && !isSound) lose(path, "leaves its pattern to the service");
  return defined({
    type,
    ...lengths(keywords, "minLength", "maxLength"),
    pattern: isSound ? pattern : undefined,
    format: !isSound && FORMATS.test(spelt(format)) ? spelt(format) : undefined,
  });
}

/** Documents quote numbers and leave text unquoted, so each value is read as the type that is stated. */
function valuesOf(type: string, written: readonly unknown[]): (string | number | boolean)[] {
  const values = written.filter(isPlain).flatMap((value): (string | number | boolean)[] => {
    if (type === "string") return [spelt(value)];
    if (type === "boolean") return /^(true|false)$/.test(spelt(value)) ? [spelt(value) === "true"] : [];
    const number = typeof value === "boolean" || value === "" ? Number.NaN : Number(value);
    return (type === "integer" ? Number.isSafeInteger : Number.isFinite)(number) ? [number] : [];
  });
  return [...new Set(values)];
}

function numbersIn(keywords: ForeignSchema, keys: readonly string[]): [key: string, value: number][] {
  return keys.flatMap((key) =>
    valuesOf("number", [keywords[key]]).map((value): [string, number] => [key, Number(value)]),
  );
}

function lengths(keywords: ForeignSchema, ...keys: string[]): FieldSpec {
  const isBound = (value: number) => Number.isInteger(value) && value > 0 && value <= LARGEST_BOUND;
  return Object.fromEntries(numbersIn(keywords, keys).filter(([, value]) => isBound(value)));
}
