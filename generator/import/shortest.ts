import type { FieldSpec } from "../language/field-spec.js";
import { defined } from "../model/defined.js";

/** A field as a person would write it, without the keys that go without saying. */
export function shortest(field: FieldSpec): string | FieldSpec {
  const { type, ...rest } = defined(field);
  if (type !== undefined && Object.keys(rest).length === 0) return type;
  return type === "object" && (rest.fields || rest.values) ? rest : defined(field);
}
