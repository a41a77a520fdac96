import { sql } from "kysely";
import type { Attachment, Trigger } from "../store.js";
import type { Database } from "../tables.js";

/** PostgreSQL knows what depends on each column, and keeps it through a rename. Only a function's body is mere text. */
export async function attachments(db: Database, table: string): Promise<Attachment[]> {
  const { rows } = await sql<Attachment>`
    select o.type as kind, coalesce(c.conname, o.name, split_part(o.identity, ' on ', 1)) as name,
      bool_or(d.deptype = 'a') as "isOnTable",
      concat_ws(' ', cast(${table} as text), string_agg(a.attname, ' ')) as text,
      true as "followsRenames",
      case
        when c.conrelid <> 0 then format('alter table %s drop constraint if exists %I', c.conrelid::regclass, c.conname)
        when o.type in ('index', 'trigger', 'view', 'materialized view', 'policy', 'rule')
          then format('drop %s if exists %s', o.type, o.identity)
      end as "drop"
    from pg_depend d
    left join pg_attribute a on a.attrelid = d.refobjid and a.attnum = d.refobjsubid
    left join pg_constraint c on d.classid = 'pg_constraint'::regclass and c.oid = d.objid
    left join pg_rewrite v on d.classid = 'pg_rewrite'::regclass and v.oid = d.objid and v.rulename = '_RETURN'
    cross join pg_identify_object(
      case when v.oid is null then d.classid else d.refclassid end, coalesce(v.ev_class, d.objid), d.objsubid
    ) o
    where d.refclassid = 'pg_class'::regclass and d.refobjid = to_regclass(quote_ident(${table}))
      and (d.deptype = 'n' or d.deptype = 'a' and o.type <> 'default value') and c.contype is distinct from 'n'
    group by o.type, o.name, o.identity, c.conname, c.conrelid
    union all
    select 'trigger', t.tgname, t.tgrelid = to_regclass(quote_ident(${table})),
      p.prosrc || ' ' || replace(encode(t.tgargs, 'escape'), chr(92) || '000', ' '), false,
      format('drop trigger if exists %I on %s', t.tgname, t.tgrelid::regclass)
    from pg_trigger t join pg_proc p on p.oid = t.tgfoid
    where not t.tgisinternal and pg_table_is_visible(t.tgrelid)`.execute(db);
  return rows;
}

const MODES: Record<string, string> = { O: "enable", A: "enable always" };

export async function updateTriggers(db: Database, table: string): Promise<Trigger[]> {
  const { rows } = await sql<Record<"name" | "target" | "object" | "mode", string>>`
    select name, target::regclass::text, kind || ' ' || quote_ident(name) as object, mode
    from (
      select 'trigger', tgname, tgrelid, tgenabled from pg_trigger where not tgisinternal
      union all select 'rule', rulename, ev_class, ev_enabled from pg_rewrite
    ) firing (kind, name, target, mode)
    where target = to_regclass(quote_ident(${table})) and mode in ('O', 'A')`.execute(db);
  return rows.map(({ name, target, object, mode }) => ({
    name,
    canPause: true,
    pause: [`alter table ${target} disable ${object}`],
    // A table cannot be altered while a deferred check of its rows is waiting.
    resume: ["set constraints all immediate", `alter table ${target} ${MODES[mode]} ${object}`],
  }));
}
