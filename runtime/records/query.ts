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
import type { Scalar, Schema, Values } from "../schema/schema.js";
import { fieldsOf, own } from "../schema/schema.js";
import { eachValue, uses } from "../schema/walk.js";
import type { Binder, Kind } from "../sources/kind.js";
import type { Source } from "../sources/source.js";
import { STORE } from "../sources/sources.js";
import { sortColumn } from "../store/layout.js";
import { utcDateTime, utcTime } from "../text/times.js";
import type { Access, RecordStore } from "./access.js";
import { dbOf } from "./access.js";
import { timesOf } from "./in-order.js";
import { liveRows } from "./row.js";
import type { RowFilter } from "./row-filter.js";
import { mapValues } from "./row-filter.js";

/** A `sql` tool's query with what its spec says of it. */
export interface ToolQuery extends Query {
  readonly input: Schema;
  /** The fields of one row. */
  readonly row: Schema;
}

type Piece = string | { readonly record: RecordDefinition } | { readonly bound: Bound; readonly binder: Binder };

/** All about a query that is the same for each call. */
interface Plan {
  readonly name: string;
  readonly pieces: readonly Piece[];
  readonly records: readonly RecordDefinition[];
  readonly bound: readonly Extract<Piece, { bound: Bound }>[];
  readonly fields: readonly (readonly [string, Schema])[];
}

const plans = new WeakMap<RecordStore, WeakMap<ToolQuery, Plan>>();
let planned = 0;

/** At most `count` rows of a query. Every value is bound, so no argument changes the statement's text. */
export async function runQuery(access: Access, asked: ToolQuery, input: Values, count: number): Promise<Values[]> {
  const { recordStore, work } = access;
  const { kind, queries } = recordStore.sources.get(asked.source ?? STORE) as Source;
  const { name, pieces, records, bound, fields } = planOf(recordStore, kind, asked);
  const db = work.db(asked.source ?? STORE);
  for (const record of records) await dbOf(access, record);

  const values: unknown[] = [];
  const filters = records.map((record) => recordStore.guards.queried(access, record));
  const shapes = records.map((record, at) => [
    record.table && recordStore.tables.of(record).serial,
    mapValues(filters[at] as RowFilter, (value) => values.push(value)),
  ]);
  for (const each of bound) values.push(each.binder.spell(boundValue(access, asked, input, each.bound)));

  const rows = await queries.run(db, `${name} ${count} ${JSON.stringify(shapes)}`, values, ([...slots]) => {
    const named = records.map((record, at) => {
      const rows = liveRows(
        recordStore,
        db,
        record,
        mapValues(filters[at] as RowFilter, () => slots.shift() as Scalar),
      );
      return sql`${nameOf(record)} as ${kind.inlined} ${rows.select(openColumns(recordStore, kind, record))}`;
    });
    const body = pieces.map((piece) => {
      if (typeof piece === "string") return sql.raw(piece);
      return "record" in piece ? nameOf(piece.record) : piece.binder.around(sql`${slots.shift()}`);
    });
    const columns = fields.map(([name, field]) => sql`${kind.result(field, sql.id("found", name))} as ${sql.id(name)}`);
    // The line's end closes a comment at the end of the query.
    return sql<Values>`${named.length > 0 ? sql`with ${sql.join(named)}` : sql``} select ${sql.join(columns)} from (${sql.join(body, sql``)}
    ) found limit ${sql.lit(count)}`;
  });
  return rows.map((columns) => decoded(asked, fields, columns));
}

const nameOf = (record: RecordDefinition): RawBuilder<unknown> => sql.id(`tw_${record.name}`);
const textOf = (part: QueryPart | undefined): string => (typeof part === "string" ? part : "");

function planOf(recordStore: RecordStore, kind: Kind, asked: ToolQuery): Plan {
  const known = plans.get(recordStore)?.get(asked);
  if (known) return known;
  const { parts } = readQuery(asked.text, asked.source ? kind.name : "store");
  const pieces = parts.flatMap((part, at): Piece | Piece[] => {
    if (typeof part === "string") return part;
    if ("record" in part) return { record: recordStore.named.get(part.record) as RecordDefinition };
    const { bound, among } = part;
    const field = boundField(recordStore, asked, bound);
    const binding = {
      field: asked.source ? field : asInStore(field),
      before: textOf(parts[at - 1]),
      after: textOf(parts[at + 1]),
    };
    if (among && field.items) return { bound, binder: kind.among(among, binding) };
    const single = { bound, binder: kind.bind(binding) };
    return among ? [`${among} (`, single, ")"] : single;
  });
  const placed = pieces.filter((piece) => typeof piece !== "string");
  const plan = {
    name: `query ${++planned}`,
    pieces,
    records: [...new Set(placed.flatMap((piece) => ("record" in piece ? piece.record : [])))],
    bound: placed.filter((piece) => "bound" in piece),
    fields: fieldsOf(asked.row).filter(
      ([name, field]) => name !== "truncated" || field.type !== "boolean" || !uses(asked.row, "clip"),
    ),
  };
  plans.set(recordStore, (plans.get(recordStore) ?? new WeakMap()).set(asked, plan));
  return plan;
}

/** A record's columns as a query sees them, with no field that is ever secret. */
function openColumns(recordStore: RecordStore, kind: Kind, record: RecordDefinition) {
  const table = record.table && recordStore.tables.of(record);
  const open = fieldsOf(record.fields).flatMap(([each, field]) => (field.secret || uses(field, "secret") ? [] : each));
  const names = new Set([...keysOf(record), ...open, ...timesOf(record)]);
  return [...names].map((each) => sql`${table?.inQuery(each) ?? storedColumn(kind, record, each)}`.as(each));
}

function storedColumn(kind: Kind, record: RecordDefinition, name: string): Expression<unknown> {
  const { type, format } = own(record.fields.properties, name) ?? {};
  if (type === "boolean") return sql`${sql.id(name)} <> 0`;
  if (format === "decimal") return kind.numeric(sql.id(name));
  return sql.id(name === record.key || format === "date-time" ? sortColumn(record, name) : name);
}

function boundField({ server }: RecordStore, asked: ToolQuery, bound: Bound): Schema {
  if ("account" in bound) return { type: "string" };
  return (
    ("claim" in bound
      ? own(server.policy.claims?.properties, bound.claim)
      : own(asked.input.properties, bound.argument)) ?? {}
  );
}

function boundValue({ account, caller, recordStore }: Access, asked: ToolQuery, input: Values, bound: Bound): unknown {
  if ("account" in bound) return account;
  const value = "claim" in bound ? own(caller?.claims, bound.claim) : own(input, bound.argument);
  // As NULL it could widen the query, as in `:claims.team is null or …`.
  if ("claim" in bound && caller && value === undefined) throw lacksClaim(bound.claim);

  const field = boundField(recordStore, asked, bound);
  const { format } = field.items ?? field;
  if (value === undefined || !/^(date|time|date-time)$/.test(format ?? "")) return value;
  const inUtc = format === "date" ? String : format === "time" ? utcTime : asked.source ? utcDateTime : instant;
  return eachValue(value, (each) => inUtc(String(each)) ?? each);
}

/** The store keeps dates and times as text. */
function asInStore(field: Schema): Schema {
  if (field.items) return { ...field, items: asInStore(field.items) };
  return field.format === "decimal" ? field : { ...field, format: undefined };
}

function decoded({ source }: ToolQuery, fields: readonly (readonly [string, Schema])[], columns: Values): Values {
  const row: Values = {};
  for (const [name, field] of fields) {
    const value = columns[name] === null ? undefined : fromColumn(field, columns[name], name);
    // The store's decimals have no scale of their own, and each database would pad them to another.
    if (value !== undefined) row[name] = field.format === "decimal" && !source ? withoutPadding(String(value)) : value;
  }
  return row;
}

const withoutPadding = (decimal: string): string => decimal.replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");
