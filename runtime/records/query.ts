import type { Expression, RawBuilder } from "kysely";
import { sql } from "kysely";
import { lacksClaim } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import type { Query } from "../definition/source.js";
import { fromColumn } from "../guards/from-outside.js";
import { keysOf } from "../policy/keys.js";
import type { Bound, QueryPart } from "../policy/query.js";
import { readQuery } from "../policy/query.js";
import { instant } from "../schema/comparison.js";
import type { Schema, Values } from "../schema/schema.js";
import { fieldsOf, own } from "../schema/schema.js";
import { eachValue, uses } from "../schema/walk.js";
import type { Binding, Kind } from "../sources/kind.js";
import type { Source } from "../sources/source.js";
import { STORE } from "../sources/sources.js";
import { sortColumn } from "../store/layout.js";
import type { Database } from "../store/tables.js";
import { utcDateTime, utcTime } from "../text/times.js";
import type { Access } from "./access.js";
import { dbOf } from "./access.js";
import { timesOf } from "./in-order.js";

/** A `sql` tool's query with what its spec says of it. */
export interface Asked extends Query {
  readonly input: Schema;
  /** The fields of one row. */
  readonly row: Schema;
}

const readQueries = new WeakMap<Query, readonly QueryPart[]>();

/** At most `count` rows of a query. Every value is bound, so no argument changes the statement's text. */
export async function runQuery(access: Access, asked: Asked, input: Values, count: number): Promise<Values[]> {
  const { recordStore, work } = access;
  const { kind } = recordStore.sources.get(asked.source ?? STORE) as Source;
  const parts = readQueries.get(asked) ?? readQuery(asked.text, asked.source ? kind.name : "store").parts;
  readQueries.set(asked, parts);
  const db = work.db(asked.source ?? STORE);

  const named = new Map<string, RawBuilder<unknown>>();
  const body: Expression<unknown>[] = [];
  for (const [at, part] of parts.entries()) {
    if (typeof part === "string") body.push(sql.raw(part));
    else if ("record" in part) {
      const name = sql.id(`tw_${part.record}`);
      if (!named.has(part.record))
        named.set(part.record, sql`${name} as ${kind.inlined} ${await rowsOf(access, db, kind, part.record)}`);
      body.push(name);
    } else {
      const binding = {
        ...boundValue(access, asked, input, part.bound),
        before: textOf(parts[at - 1]),
        after: textOf(parts[at + 1]),
      };
      if (part.among && binding.field.items) body.push(kind.among(part.among, binding));
      else body.push(part.among ? sql`${sql.raw(part.among)} (${kind.bind(binding)})` : kind.bind(binding));
    }
  }

  const fields = fieldsOf(asked.row).filter(
    ([name, field]) => name !== "truncated" || field.type !== "boolean" || !uses(asked.row, "clip"),
  );
  const columns = fields.map(([name, field]) => sql`${kind.result(field, sql.id("found", name))} as ${sql.id(name)}`);
  const records = named.size > 0 ? sql`with ${sql.join([...named.values()])}` : sql``;
  // The line's end closes a comment at the end of the query.
  const { rows } = await sql<Values>`${records} select ${sql.join(columns)} from (${sql.join(body, sql``)}
    ) found limit ${sql.lit(count)}`.execute(db);
  return rows.map((columns) => decoded(asked, fields, columns));
}

const textOf = (part: QueryPart | undefined): string => (typeof part === "string" ? part : "");

/** A record's rows as the caller may see them, with no field that is ever secret. */
async function rowsOf(access: Access, db: Database, kind: Kind, name: string): Promise<Expression<unknown>> {
  const { recordStore } = access;
  const record = recordStore.named.get(name) as RecordDefinition;
  await dbOf(access, record);
  const table = record.table && recordStore.tables.of(record);
  const open = fieldsOf(record.fields).flatMap(([each, field]) => (field.secret || uses(field, "secret") ? [] : each));
  const names = new Set([...keysOf(record), ...open, ...timesOf(record)]);
  const columns = [...names].map((each) => sql`${table?.inQuery(each) ?? storedColumn(kind, record, each)}`.as(each));
  return recordStore.guards.queried(access, db, record).select(columns);
}

function storedColumn(kind: Kind, record: RecordDefinition, name: string): Expression<unknown> {
  const { type, format } = own(record.fields.properties, name) ?? {};
  if (type === "boolean") return sql`${sql.id(name)} <> 0`;
  if (format === "decimal") return kind.numeric(sql.id(name));
  return sql.id(name === record.key || format === "date-time" ? sortColumn(record, name) : name);
}

function boundValue(
  { account, caller, recordStore }: Access,
  asked: Asked,
  input: Values,
  bound: Bound,
): Pick<Binding, "field" | "value"> {
  if ("account" in bound) return { field: { type: "string" }, value: account };
  const isClaim = "claim" in bound;
  const name = isClaim ? bound.claim : bound.argument;
  const field = own((isClaim ? recordStore.server.policy.claims : asked.input)?.properties, name) ?? {};
  const value = own(isClaim ? caller?.claims : input, name);
  // As NULL it could widen the query, as in `:claims.team is null or …`.
  if (isClaim && caller && value === undefined) throw lacksClaim(name);

  const { format } = field.items ?? field;
  if (value === undefined || !/^(date|time|date-time)$/.test(format ?? ""))
    return { field: asked.source ? field : asInStore(field), value };
  const inUtc = format === "date" ? String : format === "time" ? utcTime : asked.source ? utcDateTime : instant;
  return {
    field: asked.source ? field : asInStore(field),
    value: eachValue(value, (each) => inUtc(String(each)) ?? each),
  };
}

/** The store keeps dates and times as text. */
function asInStore(field: Schema): Schema {
  if (field.items) return { ...field, items: asInStore(field.items) };
  return field.format === "decimal" ? field : { ...field, format: undefined };
}

function decoded({ source }: Asked, fields: readonly (readonly [string, Schema])[], columns: Values): Values {
  const row: Values = {};
  for (const [name, field] of fields) {
    const value = columns[name] === null ? undefined : fromColumn(field, columns[name], name);
    // The store's decimals have no scale of their own, and each database would pad them to another.
    if (value !== undefined) row[name] = field.format === "decimal" && !source ? withoutPadding(String(value)) : value;
  }
  return row;
}

const withoutPadding = (decimal: string): string => decimal.replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");
