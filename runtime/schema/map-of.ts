import { type Static, type TSchema, type TUnsafe, Unsafe } from "typebox/type";

/** An object whose keys are free, and whose values all fit `values`. */
export function MapOf<T extends TSchema>(values: T, options: object = {}): TUnsafe<Record<string, Static<T>>> {
  return Unsafe<Record<string, Static<T>>>({ type: "object", additionalProperties: values, ...options });
}
