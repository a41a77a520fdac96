import { isDeepStrictEqual } from "node:util";
import type { Schema } from "../../runtime/schema/schema.js";
import { operandText } from "../language/operand.js";
import type { RecordModel } from "../model/model.js";
import { fieldsOf } from "../model/schema-tree.js";
import type { DiffFinding } from "./finding.js";
import { breaking, dataLoss, widening } from "./finding.js";
import { recordFieldPairs } from "./successors.js";

/** What a record's `from`, `unique` and `onDelete` now allow, refuse or destroy. */
export function integrityChanges(subject: string, was: RecordModel, now: RecordModel): DiffFinding[] {
  const pairs = recordFieldPairs(was, now);
  const renamed = (name: string): string => pairs.find((pair) => pair.name === name)?.newName ?? name;
  const isKept = (names: readonly string[]): boolean =>
    (was.unique ?? []).some((earlier) => earlier.every((name) => names.includes(renamed(name)))) &&
    (now.owned || !was.owned);
  const unique = (now.unique ?? []).filter((names) => !isKept(names)).map((names) => names.join(" with "));
  return [
    ...unique.map((names) =>
      breaking(subject, `${names} is now unique. A store in which two rows agree will not migrate.`),
    ),
    ...[...fieldsOf(now.fields)].flatMap(([name, field]) => {
      const old = pairs.find(({ newName }) => newName === name)?.was;
      return [...fromChanges(subject, name, old, field), ...onDeleteChanges(subject, name, old, field)];
    }),
  ];
}

function fromChanges(subject: string, name: string, was: Schema | undefined, { from }: Schema): DiffFinding[] {
  if (isDeepStrictEqual(was?.from, from)) return [];
  if (was?.from) return [widening(subject, `${name} is no longer set from ${operandText(was.from)}.`)];
  return from && "claim" in from
    ? [breaking(subject, `${name} is now set from ${operandText(from)}, which a creator may lack.`)]
    : [];
}

function onDeleteChanges(
  subject: string,
  name: string,
  was: Schema | undefined,
  { onDelete, references }: Schema,
): DiffFinding[] {
  if (onDelete === was?.onDelete) return [];
  const deleting = `Deleting a ${references ?? was?.references}`;
  if (!onDelete)
    return was?.onDelete === "restrict" ? [widening(subject, `${deleting} is no longer refused for ${name}.`)] : [];
  if (onDelete === "restrict") return [breaking(subject, `${deleting} is now refused while ${name} refers to it.`)];
  return [
    dataLoss(
      subject,
      `${deleting} now ${onDelete === "clear" ? `clears ${name}` : `deletes each row whose ${name} it is`}.`,
    ),
  ];
}
