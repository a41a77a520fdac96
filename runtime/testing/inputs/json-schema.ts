import type { Annotations, Rules } from "../../schema/keywords.js";

type Shared = Omit<Rules, "const" | "enum"> & Pick<Annotations, "default" | "examples" | "emptyIsAbsent">;

/** The keywords that inputs are made from. A spec's schemas fit, and so do those of any `tools/list`. */
export interface JsonSchema extends Shared {
  readonly type?: string | readonly string[];
  readonly $ref?: string;
  readonly allOf?: readonly JsonSchema[];
  readonly anyOf?: readonly JsonSchema[];
  readonly oneOf?: readonly JsonSchema[];
  readonly const?: unknown;
  readonly enum?: readonly unknown[];
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly additionalProperties?: boolean | JsonSchema;
  readonly required?: readonly string[];
  readonly items?: JsonSchema;
  readonly uniqueItems?: boolean;
  readonly multipleOf?: number;
}

/** What a `$ref` within `root` points at, or the parts of an `allOf` as one. Any other schema is itself. */
export function followed(schema: JsonSchema, root: JsonSchema): JsonSchema {
  const { allOf, ...rest } = schema;
  if (allOf) return Object.assign({}, ...allOf.map((part) => followed(part, root)), rest);
  if (!schema.$ref?.startsWith("#")) return schema;
  const steps = schema.$ref.split("/").slice(1);
  return steps.reduce<JsonSchema>((inner, step) => Reflect.get(inner, decodeURIComponent(step)) ?? {}, root);
}

export function isRequired(holder: JsonSchema, name: string): boolean {
  return (holder.required?.includes(name) ?? false) && holder.properties?.[name]?.default === undefined;
}

/** No value could be found that a schema accepts. */
export class NoValidValue extends Error {}
