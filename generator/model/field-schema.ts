import type { Condition, When } from "../../runtime/schema/condition.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { type ConditionSpec, isList, type WhenSpec } from "../language/condition-spec.js";
import { type Field, type FieldSet, isScalarType } from "../language/field.js";
import { defined } from "./defined.js";

export const DEFAULT_MAX_LENGTH = 100_000;
export const DEFAULT_MAX_ITEMS = 1000;
export const LONGEST_ID = 255;

/**
 * - `incoming`: for arguments and stored values, with every rule and the default bounds.
 * - `stored`: for a row on its way out, with no rule that it might predate.
 * - `returned`: for a handler's result, with just what the author wrote.
 */
export type Use = "incoming" | "stored" | "returned";

const objects: Readonly<Record<Use, WeakMap<FieldSet, Schema>>> = {
  incoming: new WeakMap(),
  stored: new WeakMap(),
  returned: new WeakMap(),
};

/** The same object each time, so a type costs its size once however often it is used. */
export function objectSchema(set: FieldSet, use: Use): Schema {
  const known = objects[use].get(set);
  if (known) return known;
  const properties = set.fields.map((field): Property => {
    const schema = fieldSchema(field, use);
    const isArgument = use === "incoming" && set.place !== "record";
    return { ...propertyOf(field, use), schema: isArgument && mayBeLeftOut(field) ? loosened(schema) : schema };
  });
  const isCut = use === "returned" && set.fields.some(({ spec }) => spec.clip !== undefined);
  const schema = objectOf(isCut ? [...properties, TRUNCATED] : properties);
  objects[use].set(set, schema);
  return schema;
}

export interface Property {
  readonly name: string;
  readonly schema: Schema;
  readonly required: boolean;
}

export function always(name: string, schema: Schema): Property {
  return { name, schema, required: true };
}

/** An argument with a default counts as required, since the runtime fills it in before it validates. */
export function optional(name: string, schema: Schema): Property {
  return { name, schema, required: schema.default !== undefined };
}

export const TRUNCATED: Property = optional("truncated", { type: "boolean" });

export function objectOf(properties: readonly Property[]): Schema {
  return {
    type: "object",
    properties: Object.fromEntries(properties.map(({ name, schema }) => [name, schema])),
    required: properties.filter(({ required }) => required).map(({ name }) => name),
  };
}

export function propertyOf(field: Field, use: Use): Property {
  const required = !field.optional || (use !== "incoming" && field.spec.nullable === true);
  return { name: field.name, schema: fieldSchema(field, use), required };
}

export function mayBeLeftOut({ optional, spec }: Field): boolean {
  return optional || spec.default !== undefined;
}

/** For an argument that may be left out. Models send "" when they mean none of an enum's values. */
export function loosened(schema: Schema): Schema {
  return schema.enum && !schema.enum.includes("") ? { ...schema, emptyIsAbsent: true } : schema;
}

export function fieldSchema(field: Field, use: Use): Schema {
  const { minItems, maxItems, description } = field.spec;
  let shape = valueSchema(field, use);
  for (let level = field.lists; level > 0; level--)
    shape = listOf(shape, level === 1 ? { minItems, maxItems } : {}, use);
  return defined({ ...shape, description, ...annotations(field, use) });
}

function listOf(items: Schema, { minItems, maxItems }: Schema, use: Use): Schema {
  const bounds = {
    incoming: { minItems, maxItems: maxItems ?? Math.max(DEFAULT_MAX_ITEMS, minItems ?? 0) },
    stored: {},
    returned: { minItems, maxItems },
  }[use];
  return defined({ type: "array", items, ...bounds });
}

function valueSchema({ typeName, inner, members, spec }: Field, use: Use): Schema {
  if (inner) return objectSchema(inner, use);
  const held = members?.fields.map((member) => fieldSchema(member, use));
  if (typeName === "object") return { type: "object", additionalProperties: held?.[0] ?? {} };
  if (held) return { anyOf: held };
  if (!isScalarType(typeName)) return {};
  const { minLength, maxLength, pattern, format, minimum, maximum, exclusiveMinimum, exclusiveMaximum } = spec;
  const plain = { type: typeName, enum: spec.enum };
  if (use === "stored") return defined(plain);
  // Looking the id up is the stricter test, and the empty string that clears it must pass.
  if (spec.references) return defined({ ...plain, maxLength: maxLength ?? LONGEST_ID });
  const isUnbounded = use === "incoming" && typeName === "string" && !spec.enum;
  return defined({
    ...plain,
    minLength,
    maxLength: maxLength ?? (isUnbounded ? Math.max(DEFAULT_MAX_LENGTH, minLength ?? 0) : undefined),
    pattern,
    format,
    minimum,
    maximum,
    exclusiveMinimum,
    exclusiveMaximum,
    notBlank: spec.notBlank || undefined,
  });
}

function annotations({ name, spec }: Field, use: Use): Schema {
  const outgoing = {
    secret: when(spec.secret, name),
    revealTo: spec.revealTo,
    clip: spec.clip,
    // `nullable` is what puts null in the generated type.
    nullable: spec.nullable || spec.keepNull || undefined,
  };
  if (use === "stored") return outgoing;
  return {
    default: ordinary(spec.default),
    examples: ordinary(spec.examples),
    ...outgoing,
    summary: spec.summary || undefined,
    searchable: spec.searchable || undefined,
    readOnly: spec.readOnly || undefined,
    immutable: spec.immutable || undefined,
    references: spec.references,
    html: when(spec.html, name),
    renamedFrom: spec.renamedFrom,
    keepNull: spec.keepNull || undefined,
    env: spec.env,
  };
}

function when(written: WhenSpec | undefined, ownName: string): When | undefined {
  if (typeof written !== "object") return written || undefined;
  return isList(written) ? written.map((each) => condition(each, ownName)) : condition(written, ownName);
}

function condition(written: ConditionSpec, ownName: string): Condition {
  const { field = ownName, is, mentions = [], looksLike } = written;
  if (looksLike) return { field, looksLike };
  return is ? { field, is } : { field, mentions };
}

/** The loader's maps have no prototype, which would surprise whoever reads the model. */
function ordinary<T>(value: T): T {
  return typeof value === "object" ? structuredClone(value) : value;
}
