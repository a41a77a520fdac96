import { sql } from "kysely";
import { own } from "../../schema/schema.js";
import type { Database } from "../../store/tables.js";
import type { Column, ColumnKind, ColumnType, Constraint, FoundTable } from "../catalogue.js";
import { mentionedIn } from "../catalogue.js";

const KINDS_BY_NAME: Readonly<Record<string, ColumnKind>> = {
  ...{ int2: "integer", int4: "integer", int8: "integer", numeric: "decimal", money: "money" },
  ...{ float4: "float", float8: "float", bool: "boolean", uuid: "uuid", json: "json", jsonb: "json", bytea: "binary" },
  ...{ text: "text", varchar: "text", bpchar: "text", citext: "text", name: "text" },
  ...{ date: "date", time: "time", timetz: "time", timestamp: "timestamp", timestamptz: "timestamp" },
};

/** A column with its domains and arrays followed to the type inside. */
interface Described extends Omit<Column, "kind"> {
  readonly base: string;
  readonly modifier: number;
  readonly lists: number;
}

interface Listed extends Omit<FoundTable, "columns" | "constraints"> {
  readonly columns?: Described[];
  readonly constraints?: (Constraint & { readonly expression?: string })[];
}

const columnsAt = (table: string, numbers: string) =>
  sql.raw(`array(select attname from unnest(${numbers}) with ordinality k(number, place)
    join pg_attribute on attrelid = ${table} and attnum = number order by place)`);

const COLUMNS = sql`
  select json_agg(json_build_object(
    'name', a.attname, 'type', format_type(a.atttypid, a.atttypmod), 'description', col_description(c.oid, a.attnum),
    'base', t.typname, 'modifier', inside.modifier, 'lists', greatest(inside.lists, a.attndims),
    'labels', (select json_agg(enumlabel order by enumsortorder) from pg_enum where enumtypid = t.oid),
    'isNullable', not a.attnotnull, 'hasDefault', a.atthasdef or a.attidentity <> '', 'isComputed', a.attgenerated <> '',
    'isUnreadable', not (has_schema_privilege(n.oid, 'usage') and has_column_privilege(c.oid, a.attnum, 'select'))
  ) order by a.attnum)
  from pg_attribute a, lateral (
    with recursive way(type, modifier, lists, depth) as (
      select a.atttypid, a.atttypmod, 0, 0
      union all
      select case typtype when 'd' then typbasetype else typelem end, case typtype when 'd' then typtypmod else modifier end,
        lists + (typtype <> 'd')::int, depth + 1
      from way join pg_type on oid = type where typtype = 'd' or typcategory = 'A'
    )
    select * from way order by depth desc limit 1
  ) inside, pg_type t
  where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped and t.oid = inside.type`;

const CONSTRAINTS = sql`
  select json_agg(one) from (
    select json_build_object('name', x.relname, 'kind', case when indisprimary then 'primary' else 'unique' end,
      'columns', ${columnsAt("c.oid", "(indkey::int2[])[0:indnkeyatts - 1]")}, 'expression', pg_get_expr(indexprs, c.oid)) one
    from pg_index join pg_class x on x.oid = indexrelid where indrelid = c.oid and indisunique
    union all
    select json_build_object('name', conname, 'kind', case contype when 'f' then 'foreign' when 'x' then 'unique' else 'check' end,
      'columns', ${columnsAt("c.oid", "conkey")}, 'target', (
        select json_build_object('schema', nspname, 'name', relname, 'columns', ${columnsAt("confrelid", "confkey")})
        from pg_class f join pg_namespace s on s.oid = f.relnamespace where f.oid = confrelid
      ))
    from pg_constraint where conrelid = c.oid and contype in ('f', 'c', 'x') and conparentid = 0
  ) found`;

export async function catalogue(db: Database, names?: readonly string[]): Promise<FoundTable[]> {
  const wanted = names
    ? sql`c.relname::text in (${sql.join(names)})`
    : sql`not c.relispartition and n.nspname !~ '^(pg_|information_schema$)' and not exists (
        select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')`;
  const { rows } = await sql<{ listed: string }>`
    select json_strip_nulls(json_build_object(
      'schema', n.nspname, 'name', c.relname, 'isOnPath', pg_table_is_visible(c.oid), 'isView', c.relkind in ('v', 'm'),
      'description', obj_description(c.oid, 'pg_class'), 'columns', (${COLUMNS}), 'constraints', (${CONSTRAINTS})
    ))::text as listed
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where c.relkind in ('r', 'p', 'v', 'm', 'f') and ${wanted} order by n.nspname, c.relname`.execute(db);
  return rows.map(({ listed }) => {
    const table: Listed = JSON.parse(listed);
    const columns = (table.columns ?? []).map(columnOf);
    const constraints = (table.constraints ?? []).map(({ expression = "", ...constraint }) => ({
      ...constraint,
      columns: [...constraint.columns, ...mentionedIn(expression, columns)],
    }));
    return { ...table, columns, constraints };
  });
}

function columnOf({ base, modifier, lists, labels, ...column }: Described): Column {
  const kind = labels ? "enum" : (own(KINDS_BY_NAME, base) ?? "other");
  // The modifier holds a length, or a precision and a scale, after a header of four bytes.
  const size = modifier - 4;
  let type: ColumnType = {
    ...{ kind, type: column.type, labels, hasZone: base.endsWith("tz") },
    ...(kind === "integer" && { bits: Number(base.at(-1)) * 8 }),
    ...(kind === "text" && size > 0 && { length: size }),
    ...(kind === "decimal" && size > 0 && (size & 0xffff) <= 1000 && { precision: size >> 16, scale: size & 0xffff }),
  };
  for (let level = 0; level < lists; level++) type = { kind: "array", type: column.type, items: type };
  return { ...column, ...type };
}
