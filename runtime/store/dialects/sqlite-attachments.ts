import { sql } from "kysely";
import type { Attachment, Trigger } from "../store.js";
import type { Database } from "../tables.js";

/** A view follows a rename too, but its own column then changes its name under those who read it. */
export async function attachments(db: Database, table: string): Promise<Attachment[]> {
  const { rows } = await sql<Attachment>`
    select type as kind, name, tbl_name = ${table} collate nocase as "isOnTable", sql as text, type <> 'view' as "followsRenames",
      format('drop %s "%w"', type, name) as "drop"
    from sqlite_schema where type <> 'table' and sql is not null
    union all
    select 'foreign key of', name, name = ${table}, "table" || ' ' || coalesce("to", ''), 1, null
    from sqlite_schema, pragma_foreign_key_list(name) where type = 'table'`.execute(db);
  return rows;
}

/** Which event a trigger is for is only in its text, and pausing the others does no harm. */
export async function updateTriggers(db: Database, table: string): Promise<Trigger[]> {
  const { rows } = await sql<Record<"name" | "drop" | "create", string>>`
    select name, format('drop trigger "%w"', name) as "drop", sql as "create"
    from sqlite_schema where type = 'trigger' and tbl_name = ${table} collate nocase order by rowid`.execute(db);
  return rows.map(({ name, drop, create }) => ({ name, canPause: true, pause: [drop], resume: [create] }));
}
