import { type RawBuilder, sql } from "kysely";
import type { Attachment, Trigger } from "../store.js";
import type { Database } from "../tables.js";

const quoted = (name: string): string => `\`${name.replaceAll("`", "``")}\``;

/** Only plain indexes and foreign keys follow a rename. A foreign key comes before the index that it needs. */
export async function attachments(db: Database, table: string): Promise<Attachment[]> {
  const found: Attachment[] = [];
  const add = async (kind: string, query: RawBuilder<unknown>, drop?: (name: string, owner: string) => string) => {
    const { rows } = await query.execute(db);
    for (const { name, owner, text, follows } of rows as Record<"name" | "owner" | "text" | "follows", string>[]) {
      const [isOnTable, followsRenames] = [owner === table, Boolean(follows)];
      found.push({ kind, name, text, isOnTable, followsRenames, drop: drop?.(quoted(name), quoted(owner)) });
    }
  };
  await add(
    "foreign key",
    sql`select constraint_name as name, table_name as owner, 1 as follows,
        group_concat(if(table_name = ${table}, column_name, concat(referenced_table_name, ' ', referenced_column_name))) as text
      from information_schema.key_column_usage
      where table_schema = database() and referenced_table_name is not null group by 1, 2`,
    (name, owner) => `alter table ${owner} drop foreign key ${name}`,
  );
  await add(
    "index",
    sql`select index_name as name, table_name as owner, count(expression) = 0 as follows,
        group_concat(concat_ws(' ', column_name, expression)) as text
      from information_schema.statistics where table_schema = database() and table_name = ${table} group by 1, 2`,
    (name, owner) => `drop index ${name} on ${owner}`,
  );
  await add(
    "constraint",
    sql`select constraint_name as name, table_name as owner, check_clause as text
      from information_schema.table_constraints join information_schema.check_constraints using (constraint_schema, constraint_name)
      where table_schema = database() and table_name = ${table}`,
    (name, owner) => `alter table ${owner} drop check ${name}`,
  );
  await add(
    "view",
    sql`select table_name as name, '' as owner, view_definition as text
      from information_schema.views where table_schema = database()`,
    (name) => `drop view ${name}`,
  );
  await add(
    "trigger",
    sql`select trigger_name as name, event_object_table as owner, action_statement as text
      from information_schema.triggers where trigger_schema = database()`,
    (name) => `drop trigger ${name}`,
  );
  await add(
    "column",
    sql`select column_name as name, table_name as owner, generation_expression as text from information_schema.columns
      where table_schema = database() and table_name = ${table} and generation_expression <> ''`,
  );
  await add(
    "grant to",
    sql`select grantee as name, table_name as owner, table_name as text from information_schema.table_privileges
      where table_schema = database() and table_name = ${table}
      union select grantee, table_name, concat(table_name, ' ', column_name) from information_schema.column_privileges
      where table_schema = database() and table_name = ${table}`,
  );
  return found;
}

/** MySQL cannot switch a trigger off, so it is dropped and made again, which only its own user is sure to be allowed. */
export async function updateTriggers(db: Database, table: string): Promise<Trigger[]> {
  const { rows } = await sql<{ name: string; isOwn: number }>`
    select trigger_name as name, definer = current_user() as isOwn from information_schema.triggers
    where trigger_schema = database() and event_object_table = ${table} and event_manipulation = 'UPDATE'
    order by action_order`.execute(db);
  const triggers: Trigger[] = [];
  for (const { name, isOwn } of rows) {
    const shown = await sql<Record<string, string>>`show create trigger ${sql.id(name)}`.execute(db);
    const { sql_mode: mode, "SQL Original Statement": create = "" } = shown.rows[0] ?? {};
    const drop = `drop trigger if exists ${quoted(name)}`;
    const resume = [drop, `set @mode = @@sql_mode, sql_mode = '${mode}'`, create, "set sql_mode = @mode"];
    triggers.push({ name, canPause: Boolean(isOwn), pause: [drop], resume });
  }
  return triggers;
}
