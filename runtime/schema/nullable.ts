import { type Static, type TSchema, type TUnsafe, Unsafe } from "typebox/type";

/** A result field that may be null. Unlike a union, it keeps the field's annotations where the guards look. */
export function Nullable<T extends TSchema>(schema: T): TUnsafe<Static<T> | null> {
  return Unsafe<Static<T> | null>({ ...schema, nullable: true });
}
