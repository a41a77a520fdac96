import { pick, type Values } from "../../schema/schema.js";
import { isHeavy, lightColumns } from "../light-rows.js";
import type { Dialect } from "../store.js";
import { anyTables, type Database } from "../tables.js";

const ROWS_AT_ONCE = 200;

interface Reading {
  readonly table: string;
  /** Together they tell the rows apart. */
  readonly keys: readonly string[];
  readonly columns: readonly string[];
  readonly long: readonly string[];
}

/** Every row of a table, whoever owns it, and also those in the recycle bin. */
export async function* rowsOf(db: Database, dialect: Dialect, reading: Reading): AsyncGenerator<Values> {
  const { table, keys } = reading;
  const columns = [...new Set([...keys, ...reading.columns])];
  const long = reading.long.filter((name) => !keys.includes(name));
  const all = anyTables(db).selectFrom(table);
  const first = keys
    .reduce((rows, key) => rows.orderBy(key), all)
    .select(lightColumns(dialect, columns, long, ROWS_AT_ONCE))
    .limit(ROWS_AT_ONCE);
  const after = (last: Values) =>
    first.where(({ eb, or, and }) =>
      or(keys.map((key, at) => and([and(pick(last, keys.slice(0, at))), eb(key, ">", last[key])]))),
    );

  for (let rows: Values[] = await first.execute(); ; ) {
    for (const row of rows) {
      const alone = () => all.select(columns).where(({ and }) => and(pick(row, keys)));
      yield* isHeavy(row) ? await alone().execute() : [row];
    }
    const last = rows[ROWS_AT_ONCE - 1];
    if (!last) return;
    rows = await after(last).execute();
  }
}
