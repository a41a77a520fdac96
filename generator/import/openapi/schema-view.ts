import { defined } from "../../model/defined.js";
import type { ForeignSchema } from "../plain-schema.js";
import { isObject, listIn, propertiesOf, spelt } from "../plain-schema.js";
import { textIn } from "./operations.js";
import type { OpenApi, Referred } from "./read-document.js";

/** How many schemas one view may be made of. References can multiply a small document without end. */
const MOST_PARTS = 300;

/** The values of one JSON type that a schema takes. */
export interface Form {
  /** `any` if it names none. */
  readonly type: string;
  readonly keywords: ForeignSchema;
  readonly properties: ReadonlyMap<string, unknown>;
  readonly required: ReadonlySet<string>;
}

/** The top level of a schema, with references and `allOf` written out, and with one form for each type. */
export interface View {
  /** Without null. */
  readonly forms: readonly Form[];
  readonly isNullable: boolean;
  /** Those that hold for every form, such as `description` and `readOnly`. */
  readonly keywords: ForeignSchema;
  /** The shared schema that it is, with nothing added. */
  readonly shared?: Required<Referred>;
  /** What the view does not say as the schema did. */
  readonly losses: readonly string[];
}

const ANY: Form = { type: "any", keywords: {}, properties: new Map(), required: new Set() };
const TYPES = ["string", "integer", "number", "boolean", "array", "object", "null"];
const SHAPING = ["properties", "required", "items", "enum", "const", "additionalProperties"];

export type Viewer = (schema: unknown) => View;

export function viewer(api: OpenApi): Viewer {
  const known = new WeakMap<object, View>();
  const within = new Set<object>();
  let left = 0;
  const anything = (...losses: string[]): View => ({ forms: [ANY], isNullable: false, keywords: {}, losses });

  const view = (schema: unknown): View => {
    if (!isObject(schema)) return anything();
    const found = known.get(schema);
    if (found) return found;
    // A parent that lists its children, each of which extends it, adds nothing the second time.
    if (within.has(schema)) return anything();
    if (within.size === 0) left = MOST_PARTS;
    if (left-- <= 0) return anything("is made of too many schemas to read them all");
    const isTop = within.size === 0;
    within.add(schema);
    const made = combine(schema);
    within.delete(schema);
    if (isTop) known.set(schema, made);
    return made;
  };

  const combine = (schema: ForeignSchema): View => {
    const { allOf, anyOf, oneOf, ...own } = schema;
    const referred = api.follow(schema);
    const parts = listIn(allOf).map(view);
    if (typeof referred === "string") parts.push(anything(`takes any value, since ${referred}`));
    else if (referred) {
      const { name, target } = referred;
      const inner = view(target);
      parts.push(name === undefined ? inner : { ...inner, shared: inner.shared ?? { name, target } });
    }
    for (const choices of [anyOf, oneOf].map(listIn)) if (choices.length > 0) parts.push(union(choices.map(view)));
    const shaped = parts.filter(({ forms }) => forms.some(({ type, required }) => type !== "any" || required.size > 0));
    const forms = formsOf(own);
    return {
      forms: [...parts.map((part) => part.forms), forms.filter(({ type }) => type !== "null")].reduce(both),
      isNullable:
        [own.nullable, own["x-nullable"]].includes(true) ||
        forms.some(({ type }) => type === "null") ||
        parts.some((part) => part.isNullable),
      keywords: Object.assign({}, ...parts.map((part) => part.keywords), own),
      shared: shaped.length === 1 && !SHAPING.some((key) => key in own) ? shaped[0]?.shared : undefined,
      losses: [...new Set(parts.flatMap((part) => part.losses))],
    };
  };
  return view;
}

function formsOf(schema: ForeignSchema): Form[] {
  const keywords = "const" in schema ? { ...schema, enum: [schema.const] } : schema;
  const typeOf = (value: unknown): string =>
    value === null ? "null" : Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value;
  const isMap = schema.properties ?? schema.additionalProperties;
  const stated = [
    schema.type ?? (isMap ? "object" : schema.items ? "array" : listIn(keywords.enum).map(typeOf)),
  ].flat();
  // YAML reads a bare null in a list of types as no text.
  const types = [...new Set(stated.map((type) => spelt(type).toLowerCase()))].filter((type) => TYPES.includes(type));
  const properties = new Map(Object.entries(propertiesOf(schema)));
  const required = new Set(listIn(schema.required).flatMap((name) => textIn(name) ?? []));
  return (types.length > 0 ? types : ["any"]).map((type) => ({ type, keywords, properties, required }));
}

/** The forms that fit both lists. Where none does, the document contradicts itself, and the first stands. */
function both(first: readonly Form[], second: readonly Form[]): readonly Form[] {
  const forms = first.flatMap((a) =>
    second.flatMap((b) => {
      const types = [a.type, b.type].filter((type) => type !== "any").sort();
      if (types.length === 2 && a.type !== b.type && types.join() !== "integer,number") return [];
      const properties = joined(a.properties, b.properties, (one, other) => ({ allOf: [one, other] }));
      const required = new Set([...a.required, ...b.required]);
      return { type: types[0] ?? "any", keywords: { ...a.keywords, ...b.keywords }, properties, required };
    }),
  );
  return forms.length > 0 ? onePerType(forms) : first;
}

function union(views: readonly View[]): View {
  const valued = views.filter(({ forms }) => forms.length > 0);
  const forms = valued.flatMap((each) => each.forms);
  const isMerged = forms.filter(({ type }) => type === "object").length > 1;
  return {
    forms: onePerType(forms),
    isNullable: views.some((each) => each.isNullable),
    keywords: valued.length === 1 ? (valued[0]?.keywords ?? {}) : {},
    shared: valued.length === 1 ? valued[0]?.shared : undefined,
    losses: [
      ...views.flatMap((each) => each.losses),
      ...(isMerged ? ["is one object in place of a choice of several"] : []),
    ],
  };
}

function onePerType(forms: readonly Form[]): Form[] {
  const byType = new Map<string, Form>();
  for (const form of forms) {
    const earlier = byType.get(form.type);
    byType.set(form.type, earlier ? either(earlier, form) : form);
  }
  return [...byType.values()];
}

/** A form that takes all that either does. */
function either(a: Form, b: Form): Form {
  const choice = (one: unknown, other: unknown) => ({ anyOf: [one, other] });
  const [first, second] = [a.keywords, b.keywords];
  const isOpen = ({ keywords, properties }: Form) => keywords.additionalProperties || properties.size === 0;
  return {
    type: a.type,
    keywords: defined({
      ...Object.fromEntries(Object.entries(first).filter(([key, value]) => value === second[key])),
      enum: first.enum && second.enum ? [...listIn(first.enum), ...listIn(second.enum)] : undefined,
      items: first.items && second.items ? choice(first.items, second.items) : undefined,
      additionalProperties: isOpen(a) || isOpen(b) ? true : undefined,
    }),
    properties: joined(a.properties, b.properties, choice),
    required: new Set([...a.required].filter((name) => b.required.has(name))),
  };
}

function joined(
  a: Form["properties"],
  b: Form["properties"],
  join: (one: unknown, other: unknown) => unknown,
): Form["properties"] {
  if (a.size === 0 || b.size === 0) return a.size === 0 ? b : a;
  const all = new Map(a);
  for (const [name, schema] of b)
    all.set(name, a.has(name) && a.get(name) !== schema ? join(a.get(name), schema) : schema);
  return all;
}
