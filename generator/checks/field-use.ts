import type { Reporter } from "../diagnostics/reporter.js";
import { type Field, type FieldSet, isScalarType, isTyped } from "../language/field.js";
import type { Path } from "../load/tree.js";

/** Finds the field that the spec names at `path`, and reports one that does not exist. */
export function findField(
  name: string,
  among: { readonly declared: FieldSet; readonly columns?: ReadonlyMap<string, Field> },
  path: Path,
  report: Reporter,
): Field | undefined {
  const { declared, columns = declared.byName } = among;
  const field = columns.get(name);
  if (field) return field;
  const couldDefineIt = [
    [...declared.path, name],
    [...declared.path, `${name}?`],
  ];
  if (among.columns) couldDefineIt.push([...declared.path.slice(0, -1), "key"]);
  if (couldDefineIt.some((place) => report.isLost(place))) report.lose(path);
  else report.atValue(path, "unknown-field", { name, known: [...columns.keys()], owner: declared.owner });
  return undefined;
}

/** Whether the field holds one value that anyone may see, as a filter, an order, a title or a key must. */
export function isOpenScalar(field: Field, use: string, path: Path, report: Reporter): boolean {
  if (field.spec.secret) report.atValue(path, "secret-exposed", { field: field.name, use });
  else if (field.lists > 0 || (isTyped(field) && !isScalarType(field.typeName))) {
    const reason =
      field.lists > 0 ? "is a list" : field.typeName === "any" ? "has no single type" : "has fields of its own";
    report.atValue(path, "unfit-field", { field: field.name, use, reason, wanted: "a field with a single value" });
  } else return isTyped(field);
  return false;
}

export function isOpenText(field: Field, use: string, path: Path, report: Reporter): boolean {
  if (!isOpenScalar(field, use, path, report)) return false;
  if (field.typeName === "string") return true;
  report.atValue(path, "unfit-field", { field: field.name, use, reason: "is not text", wanted: "a string field" });
  return false;
}
