import type { Schema } from "../../runtime/schema/schema.js";
import { ledBy } from "../keywords/all-keywords.js";
import type { Keyword } from "../keywords/keyword.js";
import type { Field, FieldSet } from "../language/field.js";
import { jsonType } from "../language/field.js";
import { defined } from "./defined.js";

export const LONGEST_ID = 255;

/**
 * - `incoming`: for arguments and stored values, with every rule and the default bounds.
 * - `stored`: for a row on its way out, with no rule that it might predate.
 * - `returned`: for a handler's result, with just what the author wrote.
 */
export type SchemaUse = "incoming" | "stored" | "returned";

const objects: Readonly<Record<SchemaUse, WeakMap<FieldSet, Schema>>> = {
  incoming: new WeakMap(),
  stored: new WeakMap(),
  returned: new WeakMap(),
};

/** The same object each time, so a type costs its size once however often it is used. */
export function objectSchema(set: FieldSet, use: SchemaUse): Schema {
  const known = objects[use].get(set);
  if (known) return known;
  const properties = set.fields.map((field): NamedSchema => {
    const schema = fieldSchema(field, use);
    const isArgument = use === "incoming" && set.place !== "record" && set.place !== "claims";
    return { ...propertyOf(field, use), schema: isArgument && mayBeLeftOut(field) ? loosened(schema) : schema };
  });
  const isCut = use === "returned" && set.fields.some(({ spec }) => spec.clip !== undefined);
  const schema = objectOf(isCut ? [...properties, TRUNCATED] : properties);
  objects[use].set(set, schema);
  return schema;
}

export interface NamedSchema {
  readonly name: string;
  readonly schema: Schema;
  readonly required: boolean;
}

export function always(name: string, schema: Schema): NamedSchema {
  return { name, schema, required: true };
}

/** An argument with a default counts as required, since the runtime fills it in before it validates. */
export function optional(name: string, schema: Schema): NamedSchema {
  return { name, schema, required: schema.default !== undefined };
}

export const TRUNCATED: NamedSchema = optional("truncated", { type: "boolean" });

export function objectOf(properties: readonly NamedSchema[]): Schema {
  return {
    type: "object",
    properties: Object.fromEntries(properties.map(({ name, schema }) => [name, schema])),
    required: properties.filter(({ required }) => required).map(({ name }) => name),
  };
}

export function propertyOf(field: Field, use: SchemaUse): NamedSchema {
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

export function fieldSchema(field: Field, use: SchemaUse): Schema {
  let shape = valueSchema(field, use);
  // The bounds that were written are those of the outermost list.
  for (let level = field.lists; level > 0; level--)
    shape = { type: "array", items: shape, ...carried(level === 1 ? field : { ...field, spec: {} }, use, "list") };
  return defined({ ...shape, ...carried(field, use), env: field.spec.env });
}

function valueSchema(field: Field, use: SchemaUse): Schema {
  const { typeName, inner, members, spec } = field;
  const type = jsonType(typeName);
  if (inner) return objectSchema(inner, use);
  const held = members?.fields.map((member) => fieldSchema(member, use));
  if (typeName === "object") return { type: typeName, additionalProperties: held?.[0] ?? {} };
  if (held) return { anyOf: held };
  if (!type) return {};
  if (!spec.references || use === "stored" || type !== "string") return { type, ...carried(field, use, "value") };
  // Looking the id up is the stricter test, and the empty string that clears it must pass.
  return { type, ...carried(field, "stored", "value"), maxLength: spec.maxLength ?? LONGEST_ID };
}

/** In the order of generated code, which has `keepNull` last. */
const CARRIED = ledBy("description", "default", "examples", "secret", "revealTo", "clip", "nullable").toSorted(
  (a, b) => Number(a.name === "keepNull") - Number(b.name === "keepNull"),
);

function carried({ name, typeName, spec }: Field, use: SchemaUse, level?: Keyword["on"]): Schema {
  const schema: Record<string, unknown> = {};
  for (const keyword of CARRIED) {
    if (keyword.on !== level || (use === "stored" && !keyword.onRows)) continue;
    const written = spec[keyword.name];
    // A flag that is false is as good as left out.
    if (written === false && !keyword.carried) continue;
    const value = keyword.carried ? keyword.carried(written, { name, typeName, spec, use }) : written;
    // The loader's maps have no prototype, which would surprise whoever reads the model.
    if (value !== undefined) schema[keyword.name] = typeof value === "object" ? structuredClone(value) : value;
  }
  return schema;
}
