import type { Schema } from "../../runtime/schema/schema.js";
import type { Model } from "../model/model.js";
import { pascalCase } from "../names.js";
import { block, Code, literal } from "./literal.js";
import type { Module } from "./module.js";

export const TYPES_FILE = "types.ts";

export const schemaName = (type: string): string => `${pascalCase(type)}Schema`;

/** Gives the expression for an object with these fields, if the spec has named one. */
export type NamedTypes = (schema: Schema) => string | undefined;

export const shapeKey = ({ properties, required }: Schema): string => JSON.stringify([properties, required ?? []]);

/** A name that is used is imported into `module`. */
export function namedTypes(types: Model["types"]): (module: Module) => NamedTypes {
  const names = new Map(types.toReversed().map(({ name, schema }) => [shapeKey(schema), schemaName(name)]));
  return (module) => (schema) => {
    const name = names.size === 0 ? undefined : names.get(shapeKey(schema));
    return name && module.value(name, TYPES_FILE);
  };
}

/** The TypeBox expression that builds `schema`, and whose static type is that of its values. */
export function typebox(module: Module, schema: Schema, named: NamedTypes): string {
  const { type, properties, required, items, anyOf, nullable, const: constant, enum: choices, ...rest } = schema;
  const { additionalProperties: values, ...options } = rest;
  if (nullable) return `${module.value("Nullable")}(${typebox(module, { ...schema, nullable: undefined }, named)})`;
  const hasOptions = Object.values(options).some((option) => option !== undefined);
  const given = (...args: string[]): string => [...args, ...(hasOptions ? [literal(options)] : [])].join(", ");
  const build = (builder: string, ...args: string[]): string => `${module.value("Type")}.${builder}(${given(...args)})`;

  if (anyOf) return build("Union", literal(anyOf.map((variant) => new Code(typebox(module, variant, named)))));
  if (items) return build("Array", typebox(module, items, named));
  if (values) return `${module.value("MapOf")}(${given(typebox(module, values, named))})`;
  if (constant !== undefined) return build("Literal", literal(constant));
  // TypeBox's enums, like TypeScript's, hold no booleans.
  if (choices?.some((choice) => typeof choice === "boolean"))
    return `${module.value("Type")}.Unsafe<${choices.map(literal).join(" | ")}>(${literal({ enum: choices, type, ...options })})`;
  if (choices) return `${module.value("Type")}.Enum(${literal(choices)}, ${literal({ type, ...options })})`;
  if (type !== "object") return build(pascalCase(type ?? "unknown"));

  const name = named(schema);
  if (name) return hasOptions ? build("Object", `${name}.properties`) : name;
  const fields = Object.entries(properties ?? {}).map(([field, inner]) => {
    const expression = typebox(module, inner, named);
    return [field, new Code(required?.includes(field) ? expression : `Type.Optional(${expression})`)];
  });
  return build("Object", (fields.length > 1 ? block : literal)(Object.fromEntries(fields)));
}
