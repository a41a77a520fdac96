import type { Scalar } from "../../runtime/schema/schema.js";
import type { Path } from "../load/tree.js";
import type { FieldSpec, FieldsSpec } from "./field-spec.js";

export const SCALAR_TYPES = ["string", "integer", "number", "boolean"] as const;
export type ScalarType = (typeof SCALAR_TYPES)[number];

/** A field with its shorthands written out. */
export interface Field {
  readonly name: string;
  readonly path: Path;
  /** Whether its name ends in `?`. */
  readonly optional: boolean;
  readonly spec: FieldSpec;
  /** The type of one value, as written or as its enum implies. */
  readonly typeName: string | undefined;
  readonly list: boolean;
  /** The fields of its named type. Never set for a type that is recursive or too large, so it is safe to follow. */
  readonly inner: FieldSet | undefined;
}

export type Place = "record" | "type" | "input" | "output";

export interface FieldSet {
  readonly place: Place;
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

export function readFields(
  specs: FieldsSpec,
  about: Pick<FieldSet, "place" | "owner" | "path">,
  types: Types,
): FieldSet {
  const fields = Object.entries(specs).map(([key, spec]) => readField(key, spec, about.path, types));
  return {
    ...about,
    fields,
    byName: new Map(fields.map((field) => [field.name, field])),
    size: fields.reduce((size, { inner }) => size + 1 + (inner?.size ?? 0), 0),
    depth: fields.reduce((depth, { inner }) => Math.max(depth, 1 + (inner?.depth ?? 0)), 1),
  };
}

export function readField(key: string, written: string | FieldSpec, parent: Path, types: Types): Field {
  const spec = typeof written === "string" ? { type: written } : written;
  const typeName = spec.type?.replace(/\[\]$/, "") ?? impliedType(spec.enum ?? []);
  const inner = typeName === undefined || isScalarType(typeName) ? undefined : types.get(typeName);
  return {
    name: key.replace(/\?$/, ""),
    path: [...parent, key],
    optional: key.endsWith("?"),
    spec,
    typeName,
    list: spec.type?.endsWith("[]") ?? false,
    inner: inner && inner.size <= MOST_FIELDS && inner.depth <= MOST_LEVELS ? inner : undefined,
  };
}

function impliedType(values: readonly Scalar[]): string | undefined {
  const [type, other] = new Set(values.map((value) => typeof value));
  if (other) return undefined;
  return values.length > 0 && values.every(Number.isInteger) ? "integer" : type;
}

export function isScalarType(name: string | undefined): name is ScalarType {
  return SCALAR_TYPES.some((type) => type === name);
}

/** False when the type is missing or unusable. That has been reported, and other checks leave the field alone. */
export function isTyped(field: Field): boolean {
  return isScalarType(field.typeName) || field.inner !== undefined;
}

export function isSingleText(field: Field): boolean {
  return field.typeName === "string" && !field.list;
}

/** Whether a field of the set passes `test`, at any depth. */
export function someField(fields: readonly Field[], test: (field: Field) => unknown): boolean {
  return fields.some((field) => test(field) || someField(field.inner?.fields ?? [], test));
}
