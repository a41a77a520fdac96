import { ToolError } from "../../base/tool-error.js";
import { fieldsOf } from "../../schema/schema.js";
import type { Dialect } from "../store.js";
import type { Database } from "../tables.js";
import type { Plan } from "./plan.js";

const refusal = (cause: string, what: string): ToolError =>
  new ToolError(
    "conflict",
    `${cause}. The store is as it was. Rename the ${what}, with \`renamedFrom\` if it has data.`,
  );

export function checkFieldNames({ reservedColumns }: Dialect, { created, changed }: Plan): void {
  for (const record of [...created, ...changed.map(({ record }) => record)]) {
    for (const [name] of fieldsOf(record.fields)) {
      if (!reservedColumns?.test(name)) continue;
      throw refusal(
        `This database keeps the column name "${name}" for itself, so ${record.name} cannot have it`,
        "field",
      );
    }
  }
}

/** PostgreSQL names a table's key and sequence itself, and then skips the making of a table with such a name. */
export async function assertMade(db: Database, dialect: Dialect, table: string, column: string): Promise<void> {
  if ((await dialect.columnsOf(db, table)).includes(column)) return;
  throw refusal(`This database has given the name "${table}" to a part of another table`, "record");
}
