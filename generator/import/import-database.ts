import type { DatabaseKind } from "../../runtime/definition/source.js";
import type { Column, ColumnKind, ColumnType, FoundTable } from "../../runtime/sources/catalogue.js";
import { MOST_KEYS, NAME } from "../language/building-blocks.js";
import type { FieldSpec } from "../language/field-spec.js";
import { TAKEN_BESIDE_KEYS } from "../language/record.js";
import type { RecordSpec } from "../language/record-spec.js";
import { writtenName } from "../language/source-spec.js";
import { SPEC_VERSION, type Spec } from "../language/spec.js";
import type { ToolSpec } from "../language/tool-spec.js";
import { defined } from "../model/defined.js";
import type { Imported } from "./import-server.js";
import { identifier, NameBook, snakeName } from "./names.js";

/** `list_` and this make a tool's name. */
const LONGEST_RECORD = 35;
const LONGEST_FIELD = 60;
/** Tools take these beside a list's filters. */
const TAKEN_BESIDE_FILTERS = ["limit", "cursor"];

/** The usual limit would stop a client that pages through a table of a few thousand rows. */
const PAGING_RATE = { calls: 6000, per: "1m" };

export interface LiveDatabase {
  readonly name: string;
  readonly kind: DatabaseKind;
  readonly tables: readonly FoundTable[];
  /** Whether a column's name is that of a credential. */
  isSecret(column: string): boolean;
}

interface Plan {
  readonly table: FoundTable;
  readonly record: string;
  /** The field of each column that has one. */
  readonly fields: Map<string, { readonly name: string; readonly column: Column; spec: FieldSpec }>;
  readonly keys: readonly string[];
}

export function importDatabase(database: LiveDatabase): Imported {
  const [name, losses, notes] = [identifier(database.name, "database"), [] as string[], [] as string[]];
  const [setting, records] = [name.replaceAll("-", "_"), new NameBook(LONGEST_RECORD)];
  // A table that its bare name finds gets that name first.
  const plans = database.tables
    .toSorted((a, b) => Number(b.isOnPath) - Number(a.isOnPath))
    .flatMap((table) => planOf(table, database, records, (what) => losses.push(`${nameOf(table)}${what}`)) ?? []);
  for (const plan of plans) {
    addReferences(plan, plans, (what) => losses.push(`${nameOf(plan.table)}${what}`));
    for (const { name: field, spec } of plan.fields.values())
      if (spec.secret) notes.push(`${plan.record}.${field} looks like a credential, so it is secret.`);
  }

  const spec: Spec = {
    specVersion: SPEC_VERSION,
    server: {
      name,
      version: "1.0.0",
      http: {},
      config: { url: { type: "string", env: `${setting.toUpperCase()}_URL`, secret: true } as never },
    },
    sources: { [setting]: { kind: database.kind, url: "$config.url", readOnly: true } },
    records: Object.fromEntries(plans.map((plan) => [plan.record, recordOf(plan, setting)])),
    tools: Object.fromEntries(plans.flatMap(toolsOf)),
    permissions: { roles: { reader: { read: "all" } }, defaultRole: "reader", rateLimit: PAGING_RATE },
  };
  return { name, spec, losses, notes };
}

const nameOf = ({ isOnPath, schema, name }: FoundTable): string => writtenName(isOnPath ? { name } : { schema, name });

function planOf(
  table: FoundTable,
  { isSecret }: LiveDatabase,
  records: NameBook,
  lose: (what: string) => void,
): Plan | undefined {
  if (table.columns.every(({ isUnreadable }) => isUnreadable))
    return void lose(": this user can read none of its columns");
  const primary = table.constraints.find(({ kind }) => kind === "primary")?.columns ?? [];
  const referring = table.constraints.flatMap(({ kind, columns }) => (kind === "foreign" ? columns : []));
  const names = new NameBook(LONGEST_FIELD, (name) => name.toLowerCase());
  const isPlain = (name: string): boolean =>
    new RegExp(NAME.pattern).test(name) &&
    name !== "none" &&
    !(primary.includes(name) && TAKEN_BESIDE_KEYS.includes(name));
  const kept = new Map(
    table.columns.flatMap(({ name }) => (isPlain(name) && !names.has(name) ? [[name, names.claim(name)]] : [])),
  );
  for (const taken of [...TAKEN_BESIDE_KEYS, "none"]) names.claim(taken);

  const fields: Plan["fields"] = new Map();
  for (const column of table.columns) {
    const typed = typeOf(column, primary.includes(column.name));
    const why = column.isUnreadable
      ? "this user may not read it"
      : fields.size >= MOST_KEYS
        ? `a record has at most ${MOST_KEYS} fields`
        : undefined;
    if (why || !typed) {
      lose(`.${column.name}: ${why ?? `no field can hold its type, ${column.type}`}`);
      continue;
    }
    const name = kept.get(column.name) ?? names.claim(snakeName(column.name, "column", LONGEST_FIELD));
    const isMaskable = /^(string|integer)/.test(typed.type ?? "") && !/date|time/.test(typed.format ?? "");
    const secret = isMaskable && isSecret(column.name) && !referring.includes(column.name);
    const spec = { ...typed, column: name === column.name ? undefined : column.name, description: column.description };
    fields.set(column.name, { name, column, spec: { ...spec, ...(secret ? { secret } : { summary: true }) } });
  }

  const isKey = (column: string): boolean =>
    /^(string|integer)$/.test(fields.get(column)?.spec.type ?? "") && !fields.get(column)?.spec.secret;
  const keys = primary.every(isKey) ? primary : [];
  const canSort = [...fields.values()].some(({ spec }) => !spec.secret && !/any|\[/.test(spec.type ?? ""));
  if (!canSort) return void lose(": it has no column to sort its rows by");
  if (keys.length === 0)
    lose(
      `: it has ${primary.length > 0 ? "a key that is secret or of an unusual type" : "no key"}, so it gets a list and no get`,
    );
  const wanted = snakeName(table.name, "table", LONGEST_RECORD);
  const record = records.claim(
    records.has(wanted) ? snakeName(`${table.schema ?? ""} ${table.name}`, "table", LONGEST_RECORD) : wanted,
  );
  return { table, record, fields, keys };
}

/** Nothing for a type that has no text. */
function typeOf(
  { kind, items, labels, bits = 0, isUnsigned, type }: ColumnType,
  isKey: boolean,
): FieldSpec | undefined {
  if (items) {
    const item = typeOf(items, false);
    return item && { ...item, type: item.type === "any" ? "any" : `${item.type}[]` };
  }
  const text = (format?: FieldSpec["format"]): FieldSpec => defined({ type: "string", format });
  // Every integer of SQLite has 64 bits, so there the name says whether they are needed.
  const isLarge = bits === 64 && (/big|int8|64|serial8/i.test(type) || isUnsigned || !/int/i.test(type));
  const byKind: Record<ColumnKind, FieldSpec | undefined> = {
    integer: isLarge ? text() : { type: "integer" },
    decimal: isKey ? text() : { type: "decimal" },
    ...{ money: { type: "decimal" }, float: { type: "number" }, boolean: { type: "boolean" }, json: { type: "any" } },
    ...{
      text: text(),
      other: text(),
      any: text(),
      uuid: text("uuid"),
      enum: labels?.length ? { type: "string", enum: labels } : text(),
    },
    ...{ date: text("date"), time: text("time"), timestamp: text("date-time"), array: undefined, binary: undefined },
  };
  return byKind[kind];
}

function addReferences({ table, fields }: Plan, plans: readonly Plan[], lose: (what: string) => void): void {
  const isSame = (a: string | undefined, b: string | undefined): boolean => a?.toLowerCase() === b?.toLowerCase();
  for (const { columns, target } of table.constraints) {
    if (!target) continue;
    const near = plans.filter((plan) => plan.table.schema === target.schema && isSame(plan.table.name, target.name));
    const other = near.find((plan) => plan.table.name === target.name) ?? near[0];
    const [field, key] = [fields.get(columns[0] ?? ""), other?.fields.get(other.keys[0] ?? "")];
    const isToKey =
      other?.keys.length === 1 && columns.length === 1 && isSame(target.columns[0] ?? other.keys[0], other.keys[0]);
    const isHeld =
      field?.spec.type === key?.spec.type || (field?.column.kind === "integer" && key?.column.kind === "integer");
    if (field && key && isToKey && isHeld)
      field.spec = { ...field.spec, type: key.spec.type, references: other.record };
    else
      lose(`: its foreign key on ${columns.join(", ")} is no reference, since it is not to the single key of a record`);
  }
}

function recordOf({ table, fields, keys }: Plan, source: string): RecordSpec {
  const key = keys.map((column) => fields.get(column)?.name as string);
  const all = [...fields.values()];
  const title = all.find(({ name, spec }) => /^(title|name)$/i.test(name) && spec.type === "string" && !spec.secret);
  const written = all.map(({ name, column, spec }) => {
    const isOptional = (column.isNullable || spec.type === "any" || table.isView) && !key.includes(name);
    return [isOptional ? `${name}?` : name, defined({ ...spec, nullable: isOptional || undefined })];
  });
  return defined({
    ...{ description: table.description, source, table: nameOf(table) },
    key: key.length > 1 ? key : (key[0] ?? "none"),
    titleField: title?.name,
    fields: Object.fromEntries(written),
  });
}

function toolsOf({ table, record, fields, keys }: Plan): [string, ToolSpec][] {
  const referring = new Set(table.constraints.flatMap(({ target, columns }) => (target ? columns : [])));
  const filters = [...referring].flatMap((column) => {
    const { name = "", spec } = fields.get(column) ?? {};
    return spec && spec.type !== "any"
      ? [[TAKEN_BESIDE_FILTERS.includes(name) ? `${name}_is` : name, { equals: name }]]
      : [];
  });
  const about = table.description ? ` ${table.description.slice(0, 500)}` : "";
  const key = keys.map((column) => fields.get(column)?.name);
  const list = defined({
    description: `List the rows of ${nameOf(table)}.${about}`,
    list: record,
    // Without it, a column called createdAt would sort, and may have no index.
    order: key[0],
    filters: filters.length > 0 ? Object.fromEntries(filters) : undefined,
  });
  const get = { description: `Read one row of ${nameOf(table)} by its ${key.join(" and ")}.`, read: record };
  return [[`list_${record}`, list], ...(keys.length > 0 ? [[`get_${record}`, get] as [string, ToolSpec]] : [])];
}
