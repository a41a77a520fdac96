import { sql } from "kysely";
import type { Database } from "../../store/tables.js";
import type { Column, ColumnKind, Constraint, FoundTable } from "../catalogue.js";
import { mentionedIn, named } from "../catalogue.js";
import { SourceFailure } from "../session.js";

/** SQLite holds no value to its column's type, so a type's name says only what its author meant. */
const KINDS_BY_NAME: readonly (readonly [RegExp, ColumnKind])[] = [
  [/^(bool|tinyint\(1\))/i, "boolean"],
  [/int/i, "integer"],
  [/^json/i, "json"],
  [/^(datetime|timestamp)/i, "timestamp"],
  [/^date/i, "date"],
  [/^time/i, "time"],
  [/char|clob|text|string|uuid/i, "text"],
  [/blob|binary/i, "binary"],
  [/real|floa|doub/i, "float"],
  [/^(dec|num|money)/i, "decimal"],
];

const NAMED_CHECK =
  /constraint\s+("[^"]+"|`[^`]+`|\[[^\]]+\]|\w+)\s+check\s*(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))/gi;

type Listed = Record<"name" | "type" | "sql", string>;
type Described = Record<"name" | "type", string> &
  Record<"notnull" | "pk" | "hidden", number> & { dflt_value: unknown };
type Reference = Record<"table" | "from", string> & { id: number; to: string | null };

export async function catalogue(db: Database, names?: readonly string[]): Promise<FoundTable[]> {
  const wanted = names
    ? sql`name collate nocase in (${sql.join(names)})`
    : sql`name not like 'sqlite!_%' escape '!' and name not in (select name from pragma_table_list where type = 'shadow')`;
  const listed = sql<Listed>`select name, type, sql from sqlite_schema where type in ('table', 'view') and ${wanted} order by 1`;
  const found: FoundTable[] = [];
  for (const table of (await listed.execute(db)).rows) found.push(await describe(db, table));
  return found;
}

async function describe(db: Database, { name, type, sql: text }: Listed): Promise<FoundTable> {
  const ask = async <Row>(pragma: string): Promise<Row[]> =>
    (await sql<Row>`select * from ${sql.raw(pragma)}(${name})`.execute(db)).rows;
  // A view of a table that is gone, or a table of a module that is not loaded, has no columns to give.
  const all = await ask<Described>("pragma_table_xinfo").catch((error) =>
    error.code === "SQLITE_ERROR" || error instanceof SourceFailure ? [] : Promise.reject(error),
  );
  const described = all.filter(({ hidden }) => hidden !== 1);
  const keys = described.filter(({ pk }) => pk > 0).sort((a, b) => a.pk - b.pk);
  const columns = described.map(
    (column): Column => ({
      name: column.name,
      type: column.type,
      kind: KINDS_BY_NAME.find(([names]) => names.test(column.type))?.[1] ?? "any",
      bits: 64,
      isComputed: column.hidden > 0,
      isNullable: !column.notnull && !column.pk,
      hasDefault:
        column.dflt_value !== null ||
        column.hidden > 0 ||
        (keys.length === 1 && column.pk > 0 && /^integer$/i.test(column.type)),
    }),
  );

  const references = type === "view" ? [] : await ask<Reference>("pragma_foreign_key_list");
  const foreign = [...new Map(references.map(({ id, table }) => [id, table]))].map(([id, table]): Constraint => {
    const parts = references.filter((part) => part.id === id);
    const target = { name: table, columns: parts.flatMap(({ to }) => to ?? []) };
    return {
      name: `${id}`,
      kind: "foreign",
      columns: parts.map(({ from }) => named(columns, from, true)?.name ?? from),
      target,
    };
  });
  const checks = [...text.matchAll(NAMED_CHECK)].map(
    ([, quoted = "", test = ""]): Constraint => ({
      name: quoted.replace(/^\W|\W$/g, ""),
      kind: "check",
      columns: mentionedIn(test, columns),
    }),
  );
  const primary: Constraint[] =
    keys.length > 0 ? [{ name: "", kind: "primary", columns: keys.map((key) => key.name) }] : [];
  return { name, isOnPath: true, isView: type === "view", columns, constraints: [...primary, ...foreign, ...checks] };
}
