import { tableOf } from "../layout.js";
import { dropSearchIndex } from "../search-index.js";
import type { Dialect } from "../store.js";
import type { Database } from "../tables.js";
import type { Plan } from "./plan.js";
import type { StoredRecord } from "./shape.js";

// An earlier release set a changed record's table aside and copied it. On MySQL it may have been interrupted.

const asideOf = (old: StoredRecord): string => `tw_old_${old.name}`;

/** Removes the unfinished copies, and puts the old tables back. It can be run again. */
export async function takeBackCopies(
  db: Database,
  dialect: Dialect,
  { created, changed, removed }: Plan,
): Promise<void> {
  const retired = [...removed, ...changed.map(({ source }) => source)];
  for (const record of [...created, ...changed.map(({ record }) => record)]) {
    const namesake = retired.find(({ name }) => name === record.name);
    // A table that is not aside still holds the rows.
    if (namesake && !(await dialect.hasTable(db, asideOf(namesake)))) continue;
    await dropSearchIndex(db, dialect, record.name);
    await db.schema.dropTable(tableOf(record)).ifExists().execute();
  }
  for (const old of retired) {
    if (await dialect.hasTable(db, asideOf(old)))
      await db.schema.alterTable(asideOf(old)).renameTo(tableOf(old)).execute();
  }
}

export async function dropAside(db: Database, retired: readonly StoredRecord[]): Promise<void> {
  for (const old of retired) await db.schema.dropTable(asideOf(old)).ifExists().execute();
}
