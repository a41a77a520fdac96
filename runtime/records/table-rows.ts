import { isDeepStrictEqual } from "node:util";
import { v7 as uuid } from "uuid";
import { ToolError } from "../base/tool-error.js";
import type { Verb } from "../definition/policy.js";
import type { RecordDefinition } from "../definition/record.js";
import { idIn, keysOf } from "../policy/keys.js";
import type { Values } from "../schema/schema.js";
import { fieldsOf, own } from "../schema/schema.js";
import type { Table } from "../sources/table.js";
import type { Place } from "../sources/table-writes.js";
import { allOrNothing, insertInto, updateIn } from "../sources/table-writes.js";
import { ownerColumn } from "../store/layout.js";
import type { Database } from "../store/tables.js";
import type { Access } from "./access.js";
import type { Row } from "./row.js";
import { findRow } from "./row.js";
import { assertMayLeave } from "./row-rules.js";
import { assertUnique } from "./unique.js";

// A table's defaults and triggers have the last word on a row, so the rules are asked again of what it then holds.

export async function createInTable(
  access: Access,
  db: Database,
  record: RecordDefinition,
  given: Values,
): Promise<Row> {
  const table = access.recordStore.tables.of(record);
  const fields = {
    ...(makesKey(table) && { [record.key]: uuid() }),
    ...given,
    ...(record.owned && { [ownerColumn(record)]: access.account }),
  };
  const hasKey = keysOf(record).every((name) => own(fields, name) !== undefined);
  if (hasKey && (await findRow(access, db, record, idIn(record, fields), [])))
    throw new ToolError(
      "conflict",
      `There is already a ${record.name} with that ${keysOf(record).join(" and ")}. Choose another.`,
    );

  const draft = { record, id: idIn(record, fields), times: {}, fields, isDraft: true };
  assertMayLeave(access, "create", draft);
  await assertUnique(access, db, draft);
  return allOrNothing(db, async () => {
    const key = await insertInto(table, db, fields);
    return asStored(access, db, { record, id: idIn(record, key), times: {}, fields: { ...fields, ...key } }, "create");
  });
}

/** In the store, a key of text that nothing else gives is a UUID. */
function makesKey({ record, slots }: Table): boolean {
  const slot = record.keys || record.table?.source ? undefined : slots.get(record.key);
  return (
    slot?.field.type === "string" &&
    slot.column.kind !== "integer" &&
    !(slot.column.hasDefault && own(record.fields.properties, record.key))
  );
}

/** Writes only what differs, and the secrets that were `sent`, so that no trigger tells whether one was guessed. */
export async function updateInTable(
  access: Access,
  db: Database,
  was: Row,
  row: Row,
  sent: readonly string[] = [],
): Promise<Row> {
  const { record, fields } = row;
  const isWritten = (name: string): boolean =>
    sent.includes(name) || !isDeepStrictEqual(own(was.fields, name), own(fields, name));
  const changes = fieldsOf(record.fields).flatMap(([name]) => (isWritten(name) ? [[name, own(fields, name)]] : []));
  await updateIn(access.recordStore.tables.of(record), db, was.place as Place, Object.fromEntries(changes));
  return asStored(access, db, row, "update");
}

/** A view may not show a row that was written through it. */
async function asStored(access: Access, db: Database, written: Row, verb: Verb): Promise<Row> {
  const row = (await findRow(access, db, written.record, written.id, [])) ?? written;
  assertMayLeave(access, verb, row);
  return row;
}
