import type { Schema } from "../../runtime/schema/schema.js";
import { quoted } from "../diagnostics/wording.js";
import { duration } from "../language/duration.js";
import { writtenName } from "../language/source-spec.js";
import type { Model, RecordModel } from "../model/model.js";
import { fieldPath, fieldsOf } from "../model/schema-tree.js";
import { without } from "../model/without.js";
import { breaking, type DiffFinding, dataLoss, widening } from "./finding.js";
import { integrityChanges } from "./integrity.js";
import { ownerField } from "./ruled-places.js";
import { exposures } from "./secrets.js";
import { columnOf, fieldPairs, recordFieldPairs, recordPairs } from "./successors.js";
import { typeFits, typeName } from "./value-rules.js";

/** What becomes of each old record's rows, and of their guards. */
export function recordChanges(before: Model, after: Model): DiffFinding[] {
  return recordPairs(before, after).flatMap(({ name, was, now }) => {
    const subject = `record ${name}`;
    const lost = was.table ? [] : losses(was, now);
    // Where rules take the place of `owned`, they are compared with it.
    const guarded = now && after.policy.rules && ownerField(was, now) ? { ...was, owned: false } : was;
    const changes = now ? [...guardChanges(subject, guarded, now), ...integrityChanges(subject, was, now)] : [];
    return [...changes, ...lost.map((message) => dataLoss(subject, message))];
  });
}

function guardChanges(subject: string, was: RecordModel, now: RecordModel): DiffFinding[] {
  const [owner, newOwner] = [was.table?.ownerField, now.table?.ownerField];
  const placeOf = ({ table }: RecordModel): string | undefined =>
    table && `${writtenName(table)} of ${table.source ?? "the store"}`;
  const opened = [
    was.table &&
      now.table &&
      placeOf(was) !== placeOf(now) &&
      `Its rows were those of ${placeOf(was)}, and are now those of ${placeOf(now)}.`,
    was.owned && !now.owned && "It is no longer owned, so each account reaches every other's rows.",
    owner && newOwner && owner !== newOwner && `Its ownerField was ${owner}, and is now ${newOwner}.`,
    was.hooks && !now.hooks && "Its hooks are removed, and no longer check writes.",
    ...fieldExposures(was, now),
  ].filter((message) => typeof message === "string");
  return [
    ...opened.map((message) => widening(subject, message)),
    ...(now.owned && !was.owned ? [breaking(subject, "It is now owned, so an account sees only its own rows.")] : []),
  ];
}

/** A column keeps its data under another name, and a name keeps its callers over another column, so both are followed. */
function fieldExposures(before: RecordModel, after: RecordModel): string[] {
  if (!before.table || !after.table) return exposures(before.fields, after.fields);
  const placed = (name: string, field: Schema): Schema => ({ ...field, column: columnOf(name, field) });
  const pairs = [...fieldPairs(before.fields, after.fields), ...recordFieldPairs(before, after)];
  const all = pairs.flatMap(({ name, was, now, newName = name }) =>
    now ? exposures(placed(name, was), placed(newName, now), name) : [],
  );
  return [...new Set(all)];
}

function losses(was: RecordModel, now: RecordModel | undefined): string[] {
  if (!now) return ["The record is removed, with its rows. If it was renamed, add renamedFrom."];
  if (now.table) return [`Its rows are dropped for those of the table ${now.table.name}.`];
  return [...binLosses(was, now), ...misfits(was.fields, now.fields, "")];
}

function binLosses({ softDelete: was }: RecordModel, { softDelete: now }: RecordModel): string[] {
  if (was && !now) return ["softDelete is dropped, so a deleted row is gone for good."];
  if (!was || now?.keepMs === undefined || now.keepMs >= (was.keepMs ?? Infinity)) return [];
  return [
    `softDelete keeps a row for ${duration(now.keepMs)} (was ${was.keepMs ? duration(was.keepMs) : "for ever"}).`,
  ];
}

/** The stored values that have no place under `now`. Bounds apply to new writes only, so they lose nothing. */
function misfits(was: Schema, now: Schema, path: string): string[] {
  if (was.anyOf) return was.anyOf.flatMap((form) => misfits(form, now, path));
  if (now.anyOf?.every((form) => misfits(was, form, path).length > 0))
    return [`Stored values of ${path} may be ${typeName(was)}, and fit none of its forms.`];
  if (now.format === "decimal" && (was.type === "number" || was.type === "integer")) return [];
  if (!typeFits(was, now)) return [`Stored values of ${path} are ${typeName(was)}, and not ${typeName(now)}.`];
  if (was.items && now.items) return misfits(was.items, { ...now.items, renamedValues: now.renamedValues }, path);
  if (now.properties) return fieldMisfits(was, now, path);
  const entries = now.additionalProperties;
  if (entries)
    return (was.properties ? [...fieldsOf(was).values()] : [was.additionalProperties ?? {}]).flatMap((each) =>
      misfits(each, entries, path),
    );
  if ((now.format === "date-time" || now.format === "decimal") && was.format !== now.format)
    return [`Stored values of ${path} may be no ${now.format}.`];
  if (now.enum && !was.enum) return [`Stored values of ${path} may be none of ${quoted(now.enum)}.`];
  const dropped = now.enum
    ? without(was.enum, now.enum).filter((value) => !Object.hasOwn(now.renamedValues ?? {}, String(value)))
    : [];
  return dropped.length > 0 ? [`Stored values of ${path} may be ${quoted(dropped)}, which it no longer takes.`] : [];
}

function fieldMisfits(was: Schema, now: Schema, path: string): string[] {
  if (!was.properties) return [`Stored values of ${path} may have keys that it no longer takes.`];
  const pairs = fieldPairs(was, now);
  const filled = pairs.flatMap(({ name, newName }) => (was.required?.includes(name) && newName) || []);
  const unfilled = without(now.required, filled).filter((name) => {
    const { default: value, from = {} } = now.properties?.[name] ?? {};
    return value === undefined && !("account" in from);
  });
  return [
    ...pairs.flatMap(({ name, was: field, now: next }) => {
      const here = fieldPath(path, name);
      return next ? misfits(field, next, here) : `The field ${here} is removed, with its stored values.`;
    }),
    ...unfilled.map(
      (name) => `Stored rows may lack ${fieldPath(path, name)}, which is now required and has no default.`,
    ),
  ];
}
