import type Sqlite from "better-sqlite3";
import type { QueryResult } from "kysely";
import type { Values } from "../../schema/schema.js";
import { prepared } from "../../store/dialects/sqlite-connection.js";

export interface Statement {
  readonly text: string;
  readonly values: readonly unknown[];
}

/** A whole number is bound as one, and comes back as text where a number would round it. */
export function runStatement(file: Sqlite.Database, { text, values }: Statement): QueryResult<Values> {
  const statement = prepared(file, text).safeIntegers();
  const bound = values.map((value) => (Number.isSafeInteger(value) ? BigInt(value as number) : value));
  if (!statement.reader) return { rows: [], numAffectedRows: BigInt(statement.run(bound).changes) };
  const rows = statement.all(bound) as Values[];
  for (const row of rows) {
    for (const [name, value] of Object.entries(row))
      if (typeof value === "bigint") row[name] = Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  }
  return { rows };
}
