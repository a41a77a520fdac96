import type { RecordDefinition } from "../definition/record.js";
import { dropUndeclared } from "../guards/drop-undeclared.js";
import { keepMarks, takeMarks } from "../guards/hidden-values.js";
import { holds, onSiblings } from "../schema/condition.js";
import { InvalidValues, type Mistake, mistakeAt } from "../schema/mistakes.js";
import { fieldsOf, own, type Values } from "../schema/schema.js";
import { mistakesOf } from "../schema/validator.js";
import { eachValue } from "../schema/walk.js";
import { shapeOf } from "../store/migrations/shape.js";
import { MASK } from "../text/mask.js";
import type { Access } from "./access.js";
import { dbOf } from "./access.js";
import { findRow } from "./row.js";
import { normalId } from "./row-filter.js";

interface Change {
  readonly before: Values | undefined;
  /** Every field as the caller leaves it, with the mask for each secret that is to stay. */
  readonly written: Values;
  readonly input: Values;
}

/** The steps between a valid input and the fields that are stored. They refuse before anything is written. */
export async function prepareFields(access: Access, record: RecordDefinition, change: Change): Promise<Values> {
  const { guards } = access.recordStore;
  const kept = guards.keepSecrets(record.fields, change.before, change.written);
  const linked = await checkReferences(access, record, change.before, kept);
  return guards.cleanMarkup(record.fields, await runHook(access, record, change, linked));
}

/** Only a reference that changes is checked, so that a row whose target was deleted can still be edited. */
async function checkReferences(
  access: Access,
  record: RecordDefinition,
  before: Values | undefined,
  fields: Values,
): Promise<Values> {
  const result = { ...fields };
  const mistakes: Mistake[] = [];
  for (const [name, { references }] of fieldsOf(record.fields)) {
    const target = references === undefined ? undefined : access.recordStore.named.get(references);
    const value = own(fields, name);
    if (!target || value === undefined) continue;
    if (value === "" && !record.fields.required?.includes(name)) {
      delete result[name];
      continue;
    }
    result[name] = eachValue(value, (id) => normalId(target, id));
    const known = new Set([own(before, name)].flat());
    for (const id of new Set([result[name]].flat())) {
      if (known.has(id) || (await findRow(access, await dbOf(access, target), target, id))) continue;
      mistakes.push(mistakeAt(name, "references", `must be the ${target.key} of an existing ${target.name}`));
      break;
    }
  }
  if (mistakes.length > 0) throw new InvalidValues(mistakes);
  return result;
}

async function runHook(
  access: Access,
  record: RecordDefinition,
  { before, written, input }: Change,
  fields: Values,
): Promise<Values> {
  if (!record.hooks) return fields;
  const plain = (values: Values): Values => structuredClone(takeMarks(record.fields, values).fields);
  const { role = "", claims = {} } = access.caller ?? {};
  const caller = { account: access.account, role, claims };
  const write = { caller, before: before && plain(before), input: plain(input), after: plain(fields) };
  const shape = shapeOf(record.fields);
  const result = keepMarks(record.fields, fields, dropUndeclared(shape, (await record.hooks(write)) ?? write.after));
  const forged = fieldsOf(record.fields).find(([name, { from }]) => from && own(result, name) !== own(fields, name));
  if (forged) throw new Error(`The hook of ${record.name} changed ${forged[0]}, which comes from the row's creator.`);

  // A table gives its own values to what is left out, or refuses the row.
  const isLeft = ({ rule, path }: Mistake): boolean =>
    record.table !== undefined && rule === "required" && !/[.[]/.test(path);
  const mistakes = mistakesOf(shape, result, "in").flatMap((mistake) => (isLeft(mistake) ? [] : mistake.line));
  if (mistakes.length > 0)
    throw new Error(`The hook of ${record.name} left a row that does not fit: ${mistakes.join("; ")}.`);
  for (const [name, { secret }] of fieldsOf(record.fields)) {
    const isKept = [own(written, name)].flat().includes(MASK) && own(result, name) !== undefined;
    // The siblings are asked by themselves too, or the answer would tell whether the secret has a credential's shape.
    if (isKept && [secret, onSiblings(secret, name)].some((when) => holds(when, fields) && !holds(when, result))) {
      throw new InvalidValues([
        mistakeAt(
          name,
          "unmasks",
          "is a stored secret, which this change would unmask. Send a new value along with it",
        ),
      ]);
    }
  }
  return result;
}
