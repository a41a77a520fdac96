import type { RecordDefinition } from "../../definition/record.js";
import type { Values } from "../../schema/schema.js";
import { findMistakes } from "../../schema/validator.js";
import { ToolError } from "../../tool-error.js";
import { decodeFields, tableOf } from "../layout.js";
import { anyTables, type Database } from "../tables.js";
import { carryOver } from "./carry-over.js";
import type { Plan } from "./plan.js";
import { shapeOf } from "./shape.js";

const ROWS_AT_ONCE = 200;

export async function* rowsOf(db: Database, table: string): AsyncGenerator<Values> {
  const inOrder = anyTables(db).selectFrom(table).selectAll().orderBy("id").limit(ROWS_AT_ONCE);
  for (let after: unknown = ""; after !== undefined; ) {
    const rows: Values[] = await inOrder.where("id", ">", after).execute();
    yield* rows;
    after = rows[ROWS_AT_ONCE - 1]?.id;
  }
}

/**
 * Tries a plan on every row and changes nothing, since MySQL cannot take back a change to a table. Returns the records
 * and fields whose data has no place in the new spec, and throws for a row that does not fit it.
 */
export async function findLosses(db: Database, { made, retired }: Plan): Promise<string[]> {
  const lost = new Set<string>();
  for (const old of retired) {
    const record = made.find(({ source }) => source === old)?.record;
    for await (const row of rowsOf(db, tableOf(old))) {
      if (!record) {
        lost.add(old.name);
        break;
      }
      const values = carryOver(old.fields, record.fields, decodeFields(old, row), record.name, (path) =>
        lost.add(path),
      );
      const mistakes = findMistakes(shapeOf(record.fields), values, "in");
      if (mistakes.length > 0) throw misfit(record, row, mistakes);
    }
  }
  return [...lost];
}

function misfit(record: RecordDefinition, row: Values, mistakes: readonly string[]): ToolError {
  return new ToolError(
    "conflict",
    `The stored ${record.name} ${row.id} does not fit the new spec: ${mistakes.join("; ")}. The store is as it was. ` +
      "Make a new field optional or give it a default. To change a field's type or narrow its enum, " +
      "first update the rows under the earlier spec, or add the field under a new name.",
  );
}
