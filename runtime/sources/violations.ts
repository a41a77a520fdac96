import { FieldError, ToolError } from "../base/tool-error.js";
import type { Verb } from "../definition/policy.js";
import { InvalidValues, missing, mistakeAt } from "../schema/mistakes.js";
import type { Constraint } from "./catalogue.js";
import { mentionedIn } from "./catalogue.js";
import type { Refused } from "./kind.js";
import type { Table } from "./table.js";

/** A constraint's refusal of a write, in the record's words. It quotes neither the statement nor another row. */
export function violationOf(
  table: Table,
  error: unknown,
  written: readonly string[],
  verb: Verb,
): ToolError | undefined {
  const refused = table.kind.refusalOf(error);
  if (!refused) return undefined;
  const { name } = table.record;
  const fields = fieldsIn(table, refused, written);
  const each = (words: string): ToolError =>
    fields.length > 0
      ? new InvalidValues(fields.map((field) => mistakeAt(field, "column", words)))
      : new ToolError("invalid_arguments", `The database refused this ${name}.`);

  switch (refused.why) {
    case "unique":
      if (fields[0] === undefined) return new ToolError("conflict", `The database has such a ${name} already.`);
      return new FieldError(fields[0], `Another ${name} has the same ${fields.join(" and ")}.`, "conflict");
    case "foreign":
      if (verb !== "delete" && (fields.length > 0 || verb === "create")) return each("must refer to a row that exists");
      return new ToolError("conflict", `Other rows still refer to this ${name}. Change or delete them first.`);
    case "required":
      return fields.length > 0 ? new InvalidValues(fields.map(missing)) : each("");
    case "check":
    case "value":
      return each("is refused by the database");
    default:
      return undefined;
  }
}

function fieldsIn(
  { found, slots }: Table,
  { why, constraint, column, domain, expression = "" }: Refused,
  written: readonly string[],
): string[] {
  const fieldsOfColumns = (columns: readonly string[]): string[] =>
    [...slots.values()].filter((slot) => columns.includes(slot.column.name)).map(({ name }) => name);
  const isOfKind = ({ kind }: Constraint): boolean => kind === why || (kind === "primary" && why === "unique");
  const broken = found.constraints.find((each) => each.name === constraint && isOfKind(each));
  const told = fieldsOfColumns(broken?.columns ?? (column ? [column] : mentionedIn(expression, found.columns)));
  if (told.length > 0 || (constraint && why === "foreign")) return told;

  // SQLite does not say which foreign key it was, nor PostgreSQL which column has the domain.
  const suspects =
    why === "foreign"
      ? found.constraints.filter(isOfKind).flatMap(({ columns }) => columns)
      : found.columns.filter(({ type }) => type.replace(/^.*\.|"/g, "") === domain).map(({ name }) => name);
  return fieldsOfColumns(suspects).filter((name) => written.includes(name));
}
