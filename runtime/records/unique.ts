import { isDeepStrictEqual } from "node:util";
import { sql } from "kysely";
import { FieldError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import type { Comparison } from "../schema/comparison.js";
import type { Scalar, Values } from "../schema/schema.js";
import { pick } from "../schema/schema.js";
import type { Database, Rows } from "../store/tables.js";
import type { Access } from "./access.js";
import { keyColumns } from "./in-order.js";
import type { Row } from "./row.js";
import { liveRows, owned, rowOf } from "./row.js";
import { inColumns } from "./row-filter.js";

/** The live rows that hold these values, whatever the caller's rules. The account's own, or with `ofAll` anyone's. */
export function rowsHolding(
  access: Access,
  db: Database,
  record: RecordDefinition,
  values: Values,
  ofAll = false,
): Rows {
  const equal = Object.entries(values).map(([name, value]): Comparison => [name, "=", value as Scalar]);
  const filter = [inColumns(access.recordStore, record, [equal])];
  return liveRows(access.recordStore, db, record, ofAll ? filter : owned(access, record, filter));
}

/** For a row as a write would leave it. The refusal tells nothing of the other row, which the caller may not see. */
export async function assertUnique(access: Access, db: Database, row: Row, before?: Values): Promise<void> {
  const { record, id, fields } = row;
  for (const names of record.unique ?? []) {
    const values = pick(fields, names);
    if (Object.keys(values).length < names.length || isDeepStrictEqual(values, pick(before ?? {}, names))) continue;
    const holders = await rowsHolding(access, db, record, values)
      .select(keyColumns(record))
      .limit(sql.lit(2))
      .execute();
    if (holders.every((columns) => rowOf(access.recordStore, record, columns).id === id)) continue;
    const message = `Another ${record.name} has the same ${names.join(" and ")}.`;
    throw new FieldError(names[0] as string, message, "conflict");
  }
}
