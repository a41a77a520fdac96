import { isDeepStrictEqual } from "node:util";
import { v7 as uuid } from "uuid";
import { ToolError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import { takeMarks } from "../guards/hidden-values.js";
import { mask, secretsIn } from "../guards/mask.js";
import { hasSearchableText } from "../guards/search-texts.js";
import { holds } from "../schema/condition.js";
import { fieldsOf, own, pick, type Values } from "../schema/schema.js";
import { mapFields } from "../schema/walk.js";
import { DELETED_AT, encodeFields, keyColumn, ownerColumn, tableOf } from "../store/layout.js";
import { indexRow } from "../store/search-index.js";
import { anyTables, type Database } from "../store/tables.js";
import { MASK } from "../text/mask.js";
import type { Access } from "./access.js";
import type { Placed } from "./on-delete.js";
import { outOfReach, planDeletion } from "./on-delete.js";
import { prepareFields } from "./prepare-fields.js";
import { assertMayTouch, findRow, type Row, requireRow } from "./row.js";
import { assertMayLeave, brokenRule, fromCaller } from "./row-rules.js";
import { assertUnique } from "./unique.js";

/** `kept` is for a row that already has an id and times, as one that is imported does. */
export function createRow(
  access: Access,
  record: RecordDefinition,
  input: Values,
  kept?: Pick<Row, "id" | "times"> & { readonly isDeleted: boolean },
): Promise<Row> {
  return access.work.write(async (db) => {
    const defaults = fieldsOf(record.fields).flatMap(([name, field]) =>
      field.default === undefined ? [] : [[name, field.default]],
    );
    const written = {
      ...structuredClone(Object.fromEntries(defaults)),
      ...input,
      ...fromCaller(access, record, input),
    };
    const fields = await prepareFields(access, db, record, { before: undefined, written, input });
    const id = kept?.id ?? (own(fields, record.key) as Row["id"] | undefined) ?? uuid();
    if (own(fields, record.key) !== undefined && (await findRow(access, db, record, id))) {
      throw new ToolError("conflict", `There is already a ${record.name} with that ${record.key}. Choose another.`);
    }
    const now = access.recordStore.now().toISOString();
    const times = kept?.times ?? (record.table ? {} : { createdAt: now, updatedAt: now });
    assertMayLeave(access, "create", { record, id, times, fields });
    if (!kept?.isDeleted) await assertUnique(access, db, { record, id, times, fields });
    const owner = record.owned || !record.table ? { [ownerColumn(record)]: access.account } : {};
    await anyTables(db)
      .insertInto(tableOf(record))
      .values({ ...encodeFields(record, fields), ...times, ...owner, [keyColumn(record)]: id })
      .execute();
    return indexed(access, db, { record, id, times, fields });
  });
}

export function updateRow(
  access: Access,
  record: RecordDefinition,
  id: unknown,
  input: Values,
  cleared: readonly string[] = [],
): Promise<Row> {
  return access.work.write(async (db) => {
    const row = await requireRow(access, db, record, id);
    assertMayTouch(access, "update", row);
    const updated = await updatedRow(access, db, row, input, cleared);
    if (updated === row) return row;
    assertMayLeave(access, "update", updated);
    await assertUnique(access, db, updated, row.fields);
    return saveRow(access, db, updated);
  });
}

/** The row as these changes would leave it, which is the same object if there is nothing to write. */
async function updatedRow(access: Access, db: Database, row: Row, input: Values, cleared: readonly string[]) {
  const { record } = row;
  access.trace.storedSecrets.push(...secretsIn(record.fields, takeMarks(record.fields, row.fields).fields));
  // A secret that the caller left alone is written back as the mask, so that one rule covers both ways to keep it.
  const written = { ...mask(record.fields, row.fields), ...input };
  for (const name of cleared) delete written[name];
  const fields = await prepareFields(access, db, record, { before: row.fields, written, input });
  // Skipping the write for a secret that was sent again would confirm the guess through `updatedAt`.
  if (!sendsSecret(record, written) && isDeepStrictEqual(fields, row.fields)) return row;
  const times = record.table ? {} : { ...row.times, updatedAt: access.recordStore.now().toISOString() };
  return { ...row, times, fields };
}

async function saveRow(access: Access, db: Database, row: Row): Promise<Row> {
  await changeRow(access, db, row, { ...encodeFields(row.record, row.fields), ...pick(row.times, ["updatedAt"]) });
  return indexed(access, db, row);
}

export function deleteRow(access: Access, record: RecordDefinition, id: unknown): Promise<Row> {
  return access.work.write(async (db) => {
    const row = await requireRow(access, db, record, id);
    assertMayTouch(access, "delete", row);
    const { deleted, cleared } = await planDeletion(access, db, row);
    const updated: Placed[] = [];
    for (const [holder, referrer, changes] of cleared) {
      const unset = Object.keys(changes).filter((name) => changes[name] === undefined);
      const next = await updatedRow(holder, db, referrer, pick(changes, Object.keys(changes)), unset);
      if (brokenRule(holder, "update", next)) throw outOfReach(next, row);
      updated.push([holder, next]);
    }
    for (const [holder, next] of updated) await saveRow(holder, db, next);
    for (const [holder, doomed] of deleted.toReversed()) await removeRow(holder, db, doomed);
    return row;
  });
}

async function removeRow(access: Access, db: Database, row: Row): Promise<void> {
  if (row.record.softDelete)
    return changeRow(access, db, row, { [DELETED_AT]: access.recordStore.now().toISOString() });
  await anyTables(db)
    .deleteFrom(tableOf(row.record))
    .where((where) => where.and(placeOf(access, row)))
    .execute();
  await indexed(access, db, { ...row, fields: {} });
}

function sendsSecret(record: RecordDefinition, written: Values): boolean {
  let found = false;
  mapFields("secret", record.fields, written, (value, { field, holder }) => {
    found ||= holds(field.secret, holder) && [value].flat().some((item) => item !== MASK);
    return value;
  });
  return found;
}

/** A `table:` record's key is unique only within an account. */
function placeOf({ account }: Access, { record, id }: Row): Values {
  return { [keyColumn(record)]: id, ...(record.table && record.owned ? { [ownerColumn(record)]: account } : {}) };
}

async function changeRow(access: Access, db: Database, row: Row, columns: Values): Promise<void> {
  await anyTables(db)
    .updateTable(tableOf(row.record))
    .set(columns)
    .where((where) => where.and(placeOf(access, row)))
    .execute();
}

async function indexed({ recordStore }: Access, db: Database, row: Row): Promise<Row> {
  const { record, id, fields } = row;
  if (!record.table && hasSearchableText(record.fields)) {
    await indexRow(db, record.name, id, recordStore.guards.searchTexts(record.fields, fields));
  }
  return row;
}
