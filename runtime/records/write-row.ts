import { isDeepStrictEqual } from "node:util";
import { v7 as uuid } from "uuid";
import type { RecordDefinition } from "../definition/record.js";
import { takeMarks } from "../guards/hidden-values.js";
import { mask, secretsIn } from "../guards/mask.js";
import { hasSearchableText } from "../guards/search-texts.js";
import { holds } from "../schema/condition.js";
import { fieldsOf, own, pick, type Values } from "../schema/schema.js";
import { mapFields } from "../schema/walk.js";
import type { Place } from "../sources/table-writes.js";
import { allOrNothing, deleteFrom, lockIn } from "../sources/table-writes.js";
import type { Insert } from "../store/insert-rows.js";
import { insertRows } from "../store/insert-rows.js";
import { encodeFields, OWNER, tableOf } from "../store/layout.js";
import { indexInserts, indexRow } from "../store/search-index.js";
import { anyTables, type Database } from "../store/tables.js";
import { MASK } from "../text/mask.js";
import type { Access } from "./access.js";
import { writing } from "./access.js";
import type { Placed } from "./on-delete.js";
import { outOfReach, planDeletion } from "./on-delete.js";
import { prepareFields } from "./prepare-fields.js";
import { erase, markDeleted } from "./recycle-bin.js";
import { assertMayTouch, type Row, requireRow } from "./row.js";
import { assertMayLeave, brokenRule, fromCaller } from "./row-rules.js";
import { createInTable, updateInTable } from "./table-rows.js";
import { assertUnique } from "./unique.js";

/** A row with more text than this shares no statement with others. */
const LONGEST_ADDED = 65_536;

type Kept = Pick<Row, "id" | "times"> & { readonly isDeleted: boolean };

/** `kept` is for a row that already has an id and times, as one that is imported does. It replaces the row of that id. */
export function createRow(access: Access, record: RecordDefinition, input: Values, kept?: Kept): Promise<Row> {
  return writing(access, record, undefined, async (db) => {
    const fields = await newFields(access, record, input);
    if (record.table) return createInTable(access, db, record, fields);
    const row = newRow(access, record, fields, kept);
    if (!kept?.isDeleted) await assertUnique(access, db, row);
    if (kept) await erase(db, record, row.id, access.account);
    await insertRows(access.recordStore.store.queries, db, insertsOf(access, row));
    return row;
  });
}

/** The same for a caller who will not read the row before the commit. One that depends on no other then takes no turn. */
export async function addRow(access: Access, record: RecordDefinition, input: Values): Promise<Row> {
  const refers = fieldsOf(record.fields).some(
    ([name, field]) => field.references && (own(input, name) ?? field.default ?? field.from) !== undefined,
  );
  if (refers || !access.recordStore.freelyAdded.has(record.name) || JSON.stringify(input).length > LONGEST_ADDED)
    return createRow(access, record, input);
  let row: Row | undefined;
  await access.work.add(async () => {
    row = newRow(access, record, await newFields(access, record, input));
    return insertsOf(access, row);
  });
  return row as Row;
}

function newFields(access: Access, record: RecordDefinition, input: Values): Promise<Values> {
  const written: Values = {};
  for (const [name, { default: usual }] of fieldsOf(record.fields)) {
    if (usual !== undefined) written[name] = typeof usual === "object" ? structuredClone(usual) : usual;
  }
  Object.assign(written, input, fromCaller(access, record, input));
  return prepareFields(access, record, { before: undefined, written, input });
}

function newRow(access: Access, record: RecordDefinition, fields: Values, kept?: Kept): Row {
  const now = access.recordStore.now().toISOString();
  const row = { record, id: kept?.id ?? uuid(), times: kept?.times ?? { createdAt: now, updatedAt: now }, fields };
  assertMayLeave(access, "create", row);
  return row;
}

function insertsOf({ account, recordStore }: Access, { record, id, times, fields }: Row): Insert[] {
  const row = Object.assign(encodeFields(record, fields), times, { [OWNER]: account, id });
  const texts = hasSearchableText(record.fields) ? recordStore.guards.searchTexts(record.fields, fields) : [];
  return [{ table: tableOf(record), row }, ...indexInserts(record.name, id, texts)];
}

export function updateRow(
  access: Access,
  record: RecordDefinition,
  id: unknown,
  input: Values,
  cleared: readonly string[] = [],
): Promise<Row> {
  return writing(access, record, id, async (db) => {
    const row = await rowToChange(access, db, record, id, "update");
    const updated = await updatedRow(access, row, input, cleared);
    if (updated === row) return row;
    assertMayLeave(access, "update", updated);
    await assertUnique(access, db, updated, row.fields);
    return record.table ? allOrNothing(db, () => saveRow(access, db, row, updated)) : saveRow(access, db, row, updated);
  });
}

/** Others write to a source too, so there the row is locked, and then read again. */
async function rowToChange(
  access: Access,
  db: Database,
  record: RecordDefinition,
  id: unknown,
  verb: "update" | "delete",
) {
  const find = async (): Promise<Row> => {
    const row = await requireRow(access, db, record, id);
    assertMayTouch(access, verb, row);
    return row;
  };
  const row = await find();
  if (!record.table?.source) return row;
  await lockIn(access.recordStore.tables.of(record), db, row.place as Place);
  return find();
}

/** The row as these changes would leave it, which is the same object if there is nothing to write. */
async function updatedRow(access: Access, row: Row, input: Values, cleared: readonly string[]) {
  const { record } = row;
  access.trace.storedSecrets.push(...secretsIn(record.fields, takeMarks(record.fields, row.fields).fields));
  // A secret that the caller left alone is written back as the mask, so that one rule covers both ways to keep it.
  const written = { ...mask(record.fields, row.fields), ...input };
  for (const name of cleared) delete written[name];
  const fields = await prepareFields(access, record, { before: row.fields, written, input });

  // Skipping the write for a secret that was sent again would confirm the guess through `updatedAt`.
  if (!sendsSecret(record, written) && isDeepStrictEqual(fields, row.fields)) return row;
  const times = record.table ? {} : { ...row.times, updatedAt: access.recordStore.now().toISOString() };
  return {
    ...row,
    times,
    fields,
    sent: Object.keys(input).filter((name) => sendsSecret(record, pick(written, [name]))),
  };
}

async function saveRow(
  access: Access,
  db: Database,
  was: Row,
  row: Row & { readonly sent?: readonly string[] },
): Promise<Row> {
  if (row.record.table) return updateInTable(access, db, was, row, row.sent);
  await changeRow(db, row, { ...encodeFields(row.record, row.fields), ...pick(row.times, ["updatedAt"]) });
  return indexed(access, db, row);
}

export function deleteRow(access: Access, record: RecordDefinition, id: unknown): Promise<Row> {
  return writing(access, record, id, async (db) => {
    const row = await rowToChange(access, db, record, id, "delete");
    const { deleted, cleared } = await planDeletion(access, row);
    const updated: [...Placed, next: Row][] = [];
    for (const [holder, referrer, changes] of cleared) {
      const unset = Object.keys(changes).filter((name) => changes[name] === undefined);
      const next = await updatedRow(holder, referrer, pick(changes, Object.keys(changes)), unset);
      if (brokenRule(holder, "update", next)) throw outOfReach(next, row);
      updated.push([holder, referrer, next]);
    }
    const change = async (): Promise<Row> => {
      for (const [holder, referrer, next] of updated) await saveRow(holder, db, referrer, next);
      for (const [holder, doomed] of deleted.toReversed()) await removeRow(holder, db, doomed);
      return row;
    };
    // A table may still refuse.
    return [...deleted, ...updated].some(([, each]) => each.record.table) ? allOrNothing(db, change) : change();
  });
}

async function removeRow(access: Access, db: Database, row: Row): Promise<void> {
  const { record, id, place } = row;
  if (place) return deleteFrom(access.recordStore.tables.of(record), db, place);
  return record.softDelete
    ? markDeleted(db, record, id, access.recordStore.now().toISOString())
    : erase(db, record, id);
}

function sendsSecret(record: RecordDefinition, written: Values): boolean {
  let found = false;
  mapFields("secret", record.fields, written, (value, { field, holder }) => {
    found ||= holds(field.secret, holder) && [value].flat().some((item) => item !== MASK);
    return value;
  });
  return found;
}

async function changeRow(db: Database, { record, id }: Row, columns: Values): Promise<void> {
  await anyTables(db).updateTable(tableOf(record)).set(columns).where("id", "=", id).execute();
}

async function indexed({ recordStore }: Access, db: Database, row: Row): Promise<Row> {
  const { record, id, fields } = row;
  if (hasSearchableText(record.fields)) {
    await indexRow(db, record.name, id, recordStore.guards.searchTexts(record.fields, fields));
  }
  return row;
}
