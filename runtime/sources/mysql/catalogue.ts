import { sql } from "kysely";
import { own } from "../../schema/schema.js";
import type { Database } from "../../store/tables.js";
import type { Column, ColumnKind, Constraint, FoundTable } from "../catalogue.js";
import { mentionedIn } from "../catalogue.js";

const KINDS_BY_NAME: readonly (readonly [RegExp, ColumnKind])[] = [
  [/^(tinyint\(1\)|bit\(1\))/, "boolean"],
  [/^((tiny|small|medium|big)?int|year)/, "integer"],
  [/^decimal/, "decimal"],
  [/^(float|double)/, "float"],
  [/^((var)?char|\w*text)/, "text"],
  [/^enum/, "enum"],
  [/^(datetime|timestamp)/, "timestamp"],
  [/^date/, "date"],
  [/^time/, "time"],
  [/^json/, "json"],
  [/^set/, "other"],
];

const BITS: Readonly<Record<string, number>> = {
  tinyint: 8,
  smallint: 16,
  year: 16,
  mediumint: 24,
  int: 32,
  bigint: 64,
};

/** MySQL fails a comparison with a text that the column's character set lacks. */
const TAKES: Readonly<Record<string, RegExp>> = {
  utf8mb3: /^[^\u{10000}-\u{10ffff}]*$/u,
  latin1: /^[\p{ASCII}\u00a0-\u00ff€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]*$/u,
  ascii: /^\p{ASCII}*$/u,
};

type Texts<Name extends string> = Record<"schema" | "table" | "name" | Name, string>;
type Described = Texts<"type" | "base" | "charset" | "nullable" | "extra" | "privileges" | "description"> &
  Record<"length" | "precision" | "scale" | "default", string | null>;
type Constrained = Texts<"column" | "targetSchema" | "target" | "targetColumn" | "clause">;

export async function catalogue(db: Database, names?: readonly string[]): Promise<FoundTable[]> {
  const isWanted = names
    ? sql`t.table_name in (${sql.join(names)})`
    : sql`t.table_schema not in ('mysql', 'sys', 'information_schema', 'performance_schema')`;
  const ask = async <Row>(columns: string, from: string, order: string): Promise<Row[]> => {
    const query = sql<Row>`select t.table_schema as \`schema\`, t.table_name as \`table\`, ${sql.raw(columns)}
      from information_schema.${sql.raw(from)} where ${isWanted} order by ${sql.raw(order)}`;
    return (await query.execute(db)).rows;
  };
  const tables = await ask<Texts<"type" | "description" | "home">>(
    "table_type as type, table_comment as description, database() as home",
    "tables t",
    "1, 2",
  );
  const described = await ask<Described>(
    `column_name as name, cast(column_type as char) as type, cast(data_type as char) as base, character_set_name as charset,
    is_nullable as nullable, extra as extra, privileges as privileges, cast(column_comment as char) as description,
    character_maximum_length as length, numeric_precision as \`precision\`, numeric_scale as scale,
    cast(column_default as char) as \`default\``,
    "columns t",
    "ordinal_position",
  );
  const keys = await ask<Constrained>(
    `constraint_name as name, column_name as \`column\`, referenced_table_schema as targetSchema,
    referenced_table_name as target, referenced_column_name as targetColumn`,
    "key_column_usage t",
    "ordinal_position",
  );
  const checks = await ask<Constrained>(
    "constraint_name as name, check_clause as clause",
    "table_constraints t join information_schema.check_constraints using (constraint_schema, constraint_name)",
    "3",
  );

  const [columnsOf, keysOf, checksOf] = [byTable(described), byTable(keys), byTable(checks)];
  return tables.map((found) => {
    const [columns, isView] = [columnsOf(found).map(columnOf), found.type === "VIEW"];
    const checked = checksOf(found).map(
      ({ name, clause }): Constraint => ({ name, kind: "check", columns: mentionedIn(clause, columns) }),
    );
    return {
      ...{ schema: found.schema, name: found.table, isOnPath: found.schema === found.home, isView, columns },
      description: (!isView && found.description) || undefined,
      constraints: [...constraintsOf(keysOf(found)), ...checked],
    };
  });
}

function byTable<Row extends Texts<never>>(rows: readonly Row[]): (table: Texts<never>) => Row[] {
  const [groups, keyOf] = [new Map<string, Row[]>(), ({ schema, table }: Texts<never>) => `${schema}\0${table}`];
  for (const row of rows) groups.get(keyOf(row))?.push(row) ?? groups.set(keyOf(row), [row]);
  return (table) => groups.get(keyOf(table)) ?? [];
}

function constraintsOf(parts: readonly Constrained[]): Constraint[] {
  // A unique index and a foreign key may share a name.
  const keyOf = ({ name, target }: Constrained): string => `${name}\0${target}`;
  return [...new Map(parts.map((part) => [keyOf(part), part]))].map(([key, { name, target, targetSchema }]) => {
    const own = parts.filter((part) => keyOf(part) === key);
    const columns = own.map(({ column }) => column);
    if (!target) return { name, kind: name === "PRIMARY" ? "primary" : "unique", columns };
    const targetColumns = own.map(({ targetColumn }) => targetColumn);
    return { name, kind: "foreign", columns, target: { schema: targetSchema, name: target, columns: targetColumns } };
  });
}

function columnOf({ name, type, base, extra, ...found }: Described): Column {
  const [, kind = "binary"] = KINDS_BY_NAME.find(([names]) => names.test(type)) ?? [];
  return {
    ...{ name, type, kind, description: found.description || undefined },
    isNullable: found.nullable === "YES",
    hasDefault: found.default !== null || /auto_increment|GENERATED/.test(extra),
    default: extra.includes("DEFAULT_GENERATED") ? found.default?.replaceAll("\\'", "'") : undefined,
    isComputed: /(VIRTUAL|STORED) GENERATED/.test(extra),
    isUnreadable: !found.privileges.includes("select"),
    ...((kind === "integer" || kind === "boolean") && { bits: own(BITS, base), isUnsigned: type.includes("unsigned") }),
    ...(kind === "decimal" && { precision: Number(found.precision), scale: Number(found.scale) }),
    ...(kind === "text" && { length: Number(found.length), takes: own(TAKES, found.charset) }),
    ...(kind === "enum" && {
      labels: [...type.matchAll(/'((?:[^']|'')*)'/g)].map(([, label = ""]) =>
        label.replace(/''|\\\\/g, (pair) => pair.slice(1)),
      ),
    }),
  };
}
