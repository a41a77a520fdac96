import type { Scalar, Schema } from "../../runtime/schema/schema.js";

/** Whether every value of `inner`'s type has `outer`'s type too. A schema without one takes any JSON. */
export function typeFits(inner: Schema, outer: Schema): boolean {
  return outer.type === undefined || inner.type === outer.type || (inner.type === "integer" && outer.type === "number");
}

export function typeName({ type, items }: Schema): string {
  return items ? `${typeName(items)}[]` : (type ?? "any");
}

/** The only values allowed, if the schema lists them. */
export function listedValues(schema: Schema): readonly Scalar[] | undefined {
  return schema.const === undefined ? schema.enum : [schema.const];
}
