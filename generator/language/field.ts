import type { Path } from "../load/tree.js";
import type { FieldSpec, FieldsSpec } from "./field-spec.js";

const SCALAR_TYPES = ["string", "integer", "number", "decimal", "boolean"] as const;
export type ScalarType = (typeof SCALAR_TYPES)[number];

export const BUILT_IN_TYPES: readonly string[] = [...SCALAR_TYPES, "object", "any"];

/** A field with its shorthands written out. */
export interface Field {
  readonly name: string;
  readonly path: Path;
  /** Whether its name ends in `?`. */
  readonly optional: boolean;
  readonly spec: FieldSpec;
  /** The type of one value, as written or as its other keywords imply. */
  readonly typeName: string | undefined;
  /** How many lists are around that value: 1 for `string[]`, 2 for `string[][]`. */
  readonly lists: number;
  /** Its own or its named type's fields. Never set if they are recursive or too many, so it is safe to follow. */
  readonly inner: FieldSet | undefined;
  /** The one field that a map's values fit, or the forms of a union. As safe to follow as `inner`. */
  readonly members: FieldSet | undefined;
  /** Whichever of the two is written out in this field, however large. */
  readonly own: FieldSet | undefined;
}

export type FieldSetKind = "record" | "type" | "input" | "output" | "config" | "claims" | "member";

export interface FieldSet {
  readonly place: FieldSetKind;
  /** How a message names it. */
  readonly owner: string;
  readonly path: Path;
  readonly fields: readonly Field[];
  readonly byName: ReadonlyMap<string, Field>;
  /** The number of fields and of levels, with named types written out. */
  readonly size: number;
  readonly depth: number;
}

export const MOST_FIELDS = 2000;
export const MOST_LEVELS = 8;

export type Types = ReadonlyMap<string, FieldSet>;

type FieldSetOrigin = Pick<FieldSet, "place" | "owner" | "path">;

export function readFields(specs: FieldsSpec, about: FieldSetOrigin, types: Types): FieldSet {
  const fields = Object.entries(specs).map(([key, spec]) => readField(key, spec, about, types));
  return fieldSet(about, fields);
}

function fieldSet(about: FieldSetOrigin, fields: readonly Field[]): FieldSet {
  const held = fields.map(({ inner, members }) => inner ?? members);
  return {
    ...about,
    fields,
    byName: new Map(fields.map((field) => [field.name, field])),
    size: held.reduce((size, set) => size + 1 + (set?.size ?? 0), 0),
    depth: held.reduce((depth, set) => Math.max(depth, 1 + (set?.depth ?? 0)), 1),
  };
}

export function readField(key: string, written: string | FieldSpec, parent: FieldSetOrigin, types: Types): Field {
  const spec = typeof written === "string" ? { type: written } : written;
  const [name, path] = [key.replace(/\?$/, ""), [...parent.path, key]];
  const [, stated, brackets = ""] = /^(.*?)((?:\[\]){0,4})$/s.exec(spec.type ?? "") ?? [];
  const named = stated === undefined || isReservedType(stated) ? undefined : types.get(stated);
  const typeName = spec.type === undefined ? impliedType(spec) : named && stated === "decimal" ? "object" : stated;
  const owner = `the field ${name} of ${parent.owner}`;
  const place = parent.place === "record" ? "type" : parent.place;

  const inline = typeName === "object" && spec.fields;
  const inner = inline ? readFields(inline, { place, owner, path: [...path, "fields"] }, types) : named;
  const members = readMembers(typeName, spec, { place: "member", owner, path }, types);
  const safe = (set: FieldSet | undefined) =>
    set && set.size <= MOST_FIELDS && set.depth <= MOST_LEVELS ? set : undefined;
  return {
    name,
    path,
    optional: key.endsWith("?"),
    spec,
    typeName,
    lists: brackets.length / 2,
    inner: safe(inner),
    members: safe(members),
    own: inline ? inner : members,
  };
}

function readMembers(
  typeName: string | undefined,
  spec: FieldSpec,
  about: FieldSetOrigin,
  types: Types,
): FieldSet | undefined {
  if (typeName === "object" && spec.values !== undefined && !spec.fields) {
    return fieldSet(about, [readField("values", spec.values, about, types)]);
  }
  if (typeName !== "any" || !spec.anyOf) return undefined;
  const within = { ...about, path: [...about.path, "anyOf"] };
  const forms = spec.anyOf.map((form, at) => ({ ...readField(`${at}`, form, within, types), name: `form ${at + 1}` }));
  return fieldSet(within, forms);
}

function impliedType({ fields, values: mapped, anyOf, enum: values = [] }: FieldSpec): string | undefined {
  if (fields || mapped !== undefined) return "object";
  if (anyOf) return "any";
  const [type, other] = new Set(values.map((value) => typeof value));
  if (other) return undefined;
  return values.length > 0 && values.every(Number.isInteger) ? "integer" : type;
}

export function isScalarType(name: string | undefined): name is ScalarType {
  return SCALAR_TYPES.some((type) => type === name);
}

export function isBuiltInType(name: string): boolean {
  return BUILT_IN_TYPES.includes(name);
}

/** A spec's own `decimal` wins, since it may be older than the built-in one. */
export function isReservedType(name: string): boolean {
  return isBuiltInType(name) && name !== "decimal";
}

/** JSON Schema's type for a single value, if it is a scalar. */
export function jsonType(name: string | undefined): Exclude<ScalarType, "decimal"> | undefined {
  if (!isScalarType(name)) return undefined;
  return name === "decimal" ? "string" : name;
}

/** False when the type is missing or unusable. That has been reported, and other checks leave the field alone. */
export function isTyped({ typeName = "", inner, members, own }: Field): boolean {
  return (inner ?? members) !== undefined || (isBuiltInType(typeName) && !own);
}

export function isSingleText(field: Field): boolean {
  return field.typeName === "string" && field.lists === 0;
}

/** Each field, and after it those of the set that `enter` gives for it, under a prefix such as `links[].`. */
export function* walkFields(
  fields: readonly Field[],
  enter = (field: Field): FieldSet | undefined => field.inner ?? field.members,
  prefix = "",
): Generator<readonly [field: Field, fullName: string]> {
  for (const field of fields) {
    yield [field, prefix + field.name];
    const set = enter(field);
    if (set) yield* walkFields(set.fields, enter, `${prefix}${field.name}${"[]".repeat(field.lists)}.`);
  }
}

/** Whether a field passes `test`, at any depth. */
export function someField(fields: readonly Field[], test: (field: Field) => unknown): boolean {
  for (const [field] of walkFields(fields)) if (test(field)) return true;
  return false;
}

/** The set, and every set that is written out inside it. */
export function withOwnSets(set: FieldSet): FieldSet[] {
  return [set, ...[...walkFields(set.fields, ({ own }) => own)].flatMap(([{ own }]) => own ?? [])];
}
