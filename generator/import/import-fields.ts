import { quote } from "../diagnostics/wording.js";
import { KEYWORDS } from "../keywords/all-keywords.js";
import { ANY_FIELD_NAME } from "../language/building-blocks.js";
import { isScalarType, MOST_LEVELS } from "../language/field.js";
import type { FieldSpec, FieldsSpec } from "../language/field-spec.js";
import { defined } from "../model/defined.js";
import {
  type ForeignSchema,
  type ImportSite,
  isObject,
  listIn,
  merged,
  plainSchema,
  propertiesOf,
} from "./plain-schema.js";
import { shortest } from "./shortest.js";

/** The keywords that narrow a value, and that a spec lacks. */
const LACKED = `multipleOf uniqueItems contains prefixItems not if dependentRequired dependentSchemas dependencies
  patternProperties propertyNames minProperties maxProperties`
  .split(/\s+/)
  .filter((key) => !KEYWORDS.some(({ name }) => name === key));

const FIELD_NAME = new RegExp(ANY_FIELD_NAME.pattern);
const MOST_LISTS = 4;

/** The word itself, and neither a denial of it nor a part of `/dev/null` or `non-null`. */
export const SPEAKS_OF_NULL: RegExp = /(?<![\w/-]|(?:not|never)(?: be)? )null(?![\w-])/i;

/** The fields of a tool's input or output. A root that is a union gives the fields of all its forms. */
export function importRoot(root: ForeignSchema, place: ImportSite): FieldsSpec {
  const [schema, within] = plainSchema(root, place);
  const forms = listIn(schema.anyOf ?? schema.oneOf).map((form) => propertiesOf(plainSchema(form, within)[0]));
  if (forms.length > 0) place.lose("", "its root is a union, whose forms are merged into one set of optional fields");
  const alternatives = (name: string) => ({
    anyOf: forms.filter((form) => Object.hasOwn(form, name)).map((form) => form[name]),
  });
  const properties = Object.fromEntries(forms.flatMap(Object.keys).map((name) => [name, alternatives(name)]));
  noteLacked(schema, within);
  return importFields({ ...schema, properties: { ...properties, ...propertiesOf(schema) } }, within, 1);
}

function importFields(schema: ForeignSchema, place: ImportSite, level: number): FieldsSpec {
  const required = new Set(listIn(schema.required).map(String));
  const properties = new Map(Object.entries(propertiesOf(schema)));
  if (schema.additionalProperties)
    place.lose(place.path, "it allows names beside its own, which are now refused or dropped");
  const entries = [...new Set([...properties.keys(), ...required])].flatMap((name) => {
    const path = place.path === "" ? name : `${place.path}.${name}`;
    if (properties.get(name) === false) return [];
    // YAML would read the one as a merge, and a spec would read the other's end as "optional".
    if (!FIELD_NAME.test(name) || name === "<<" || name.endsWith("?")) {
      place.lose(place.path, `${quote(name)} cannot be the name of a field, so it is left out`);
      return [];
    }
    const [written, here] = [properties.get(name), { ...place, path }];
    const field = importField(written, here, level);
    // The published type has no null, so a client that holds to it needs another way to give no value.
    const isOptional = !required.has(name) || (field.nullable && place.isInput);
    const key = isOptional && field.default === undefined ? `${name}?` : name;
    return [[key, shortest(place.isInput ? asArgument(field, written, here) : field)] as const];
  });
  return Object.fromEntries(entries);
}

/** A schema that allows null mostly means "optional" by it. Only a description tells that null has a meaning. */
function asArgument({ nullable, ...field }: FieldSpec, written: unknown, place: ImportSite): FieldSpec {
  if (SPEAKS_OF_NULL.test(field.description ?? "")) {
    place.note(place.path, "its description speaks of null, so it has keepNull: true and the handler gets null");
    return { ...field, keepNull: true };
  }
  const isNullByDefault = isObject(written) && written.default === null;
  if (nullable && !isNullByDefault)
    place.lose(place.path, "null now counts as leaving it out; add keepNull: true if the handler must tell them apart");
  return field;
}

function importField(written: unknown, outer: ImportSite, level: number): FieldSpec {
  const [schema, place] = plainSchema(written, outer);
  const { description = schema.title, default: fallback, examples, nullable: mayBeNull, ...rules } = schema;
  const shapes = formsOf(rules, place).map(([form, within]) => importForm(form, within, level));
  const forms = [...new Map(shapes.flatMap((shape) => (shape ? [[JSON.stringify(shape), shape]] : []))).values()];
  const [only = { type: "any" }, second] = forms;
  const isAny = forms.length === 0 || forms.some(({ type, anyOf }) => type === "any" && !anyOf);
  const shape = isAny ? { type: "any" } : second ? { anyOf: forms.map(shortest) } : only;
  return defined({
    ...shape,
    nullable: (!isAny && (mayBeNull === true || shapes.includes(undefined))) || undefined,
    default: (place.isInput ? fallback : undefined) ?? undefined,
    examples: Array.isArray(examples) && place.isInput ? examples : undefined,
    description: typeof description === "string" ? description : (shape as FieldSpec).description,
  });
}

/** The schema as alternatives that have one type each, or none. */
function formsOf(schema: ForeignSchema, place: ImportSite): [ForeignSchema, ImportSite][] {
  const { anyOf, oneOf, const: constant, ...shared } = schema;
  const alternatives = listIn(anyOf ?? oneOf);
  if (alternatives.length > 0) {
    const forms = alternatives.flatMap((alternative) => {
      const [form, within] = plainSchema(alternative, place);
      return formsOf(merged(shared, form, place), within);
    });
    // A list of constants, each with its title, is how some libraries write an enum.
    const isEnum = forms.every(([form]) => form.enum || form.type === "null");
    return isEnum ? formsOf({ enum: forms.flatMap(([form]) => form.enum ?? [null]) }, place) : forms;
  }
  const values = "const" in schema ? [constant] : listIn(schema.enum);
  const stated = [schema.type ?? (schema.properties ? "object" : schema.items ? "array" : [])].flat();
  if (values.length === 0) return (stated.length > 0 ? stated : ["any"]).map((type) => [{ ...shared, type }, place]);
  const typeOf = (value: unknown): string => (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
  return [...new Set(values.map(typeOf))].map((type) => {
    const own = [...new Set(values.filter((value) => typeOf(value) === type))];
    return [{ ...shared, type: own.every(Number.isInteger) ? "integer" : type, enum: own }, place];
  });
}

/** Gives nothing for null, which in a spec is no type. */
function importForm(schema: ForeignSchema, place: ImportSite, level: number): FieldSpec | undefined {
  const type = String(schema.type);
  if (type === "null") return undefined;
  noteLacked(schema, place);
  const carried = KEYWORDS.flatMap(({ name, imported }) => (imported?.includes(type) ? name : []));
  // Libraries write out the range of safe integers, which every integer of a spec has.
  const kept = carried.filter((key) => key in schema && Math.abs(Number(schema[key])) !== Number.MAX_SAFE_INTEGER);
  const rules = Object.fromEntries(kept.map((key) => [key, schema[key]]));
  if (isScalarType(type)) return defined({ type, enum: schema.enum as FieldSpec["enum"], ...rules });
  if (schema.enum) place.lose(place.path, "its enum holds objects or lists, and is left out");
  if (type === "array") return { ...importList(schema, place, level), ...rules };
  if (type === "object") return importObject(schema, place, level);
  if (type !== "any") place.lose(place.path, `its type ${quote(schema.type)} is unknown, so it takes any value`);
  return { type: "any" };
}

function importList({ items, prefixItems }: ForeignSchema, place: ImportSite, level: number): FieldSpec {
  const path = `${place.path}[]`;
  if (Array.isArray(items)) place.lose(place.path, "it is a tuple, and now a list of any of its items' types");
  const tuple = listIn(prefixItems ?? items);
  const written = tuple.length > 0 ? { anyOf: [...tuple, ...(isObject(items) ? [items] : [])] } : items;
  const item = importMember(written, { ...place, path }, level);
  const { type = "any", minItems, maxItems, examples: _, ...rest } = item;
  if (type.endsWith("[]".repeat(MOST_LISTS))) {
    place.lose(path, "its lists are nested too deeply, so it takes any value");
    return { type: "any[]" };
  }
  if (minItems !== undefined || maxItems !== undefined) place.lose(path, "the bounds of an inner list are left out");
  return { type: `${type}[]`, ...rest };
}

function importObject(schema: ForeignSchema, place: ImportSite, level: number): FieldSpec {
  const { additionalProperties: others } = schema;
  // A union takes a level too, and may be both around this object and inside it.
  if (level + 2 >= MOST_LEVELS) {
    place.lose(place.path, "it is nested too deeply, so it takes any object");
    return { type: "object" };
  }
  if (Object.keys(propertiesOf(schema)).length > 0 || others === false) {
    return { type: "object", fields: importFields(schema, place, level + 1) };
  }
  const values = shortest(importMember(others, { ...place, path: `${place.path}.*` }, level + 1));
  return values === "any" ? { type: "object" } : { type: "object", values };
}

/** An item or a map's value is never absent, so it has no default and null cannot stand for its absence. */
function importMember(written: unknown, place: ImportSite, level: number): FieldSpec {
  const { nullable, default: _, ...field } = importField(written, place, level);
  if (!nullable) return field;
  place.lose(place.path, "it may be null, so it takes any value");
  return { type: "any" };
}

function noteLacked(schema: ForeignSchema, place: ImportSite): void {
  // Libraries say of every map that its keys are text.
  const isIdle = (key: string): boolean => !schema[key] || JSON.stringify(schema[key]) === '{"type":"string"}';
  const lacked = LACKED.filter((key) => (key === "propertyNames" ? !isIdle(key) : schema[key]));
  if (lacked.length > 0) place.lose(place.path, `${lacked.join(", ")} cannot be stated, so the handler must check it`);
}
