import type { Values } from "../schema/schema.js";
import type { CompiledQueries } from "./compiled-queries.js";
import { anyTables, type Database } from "./tables.js";

const MOST_ROWS = 32;
const MOST_VALUES = 4096;

/** A new row, with a value or null for every column that the runtime writes in its table. */
export interface Insert {
  readonly table: string;
  readonly row: Values;
}

/** Inserts rows in order, several in a statement. All rows of one table have the same columns. */
export async function insertRows(queries: CompiledQueries, db: Database, inserts: readonly Insert[]): Promise<void> {
  const byTable = new Map<string, Values[]>();
  for (const { table, row } of inserts) {
    if (byTable.get(table)?.push(row) === undefined) byTable.set(table, [row]);
  }
  for (const [table, rows] of byTable) {
    const columns = Object.keys(rows[0] as Values);
    const atOnce = Math.min(MOST_ROWS, Math.ceil(MOST_VALUES / columns.length));
    for (let first = 0; first < rows.length; first += atOnce) {
      const [some, values] = [rows.slice(first, first + atOnce), [] as unknown[]];
      for (const row of some) for (const column of columns) values.push(row[column]);
      await queries.run(db, `insert ${some.length} ${table} ${columns}`, values, (values) => {
        const rowAt = (row: number) => columns.map((column, at) => [column, values[row * columns.length + at]]);
        return anyTables(db)
          .insertInto(table)
          .values(some.map((_, row) => Object.fromEntries(rowAt(row))));
      });
    }
  }
}
