import type { Expression, RawBuilder } from "kysely";
import { sql } from "kysely";
import { ToolError } from "../base/tool-error.js";
import type { RecordDefinition } from "../definition/record.js";
import { fromColumn, Misfit } from "../guards/from-outside.js";
import { isSortable, keysOf } from "../policy/keys.js";
import type { Comparison } from "../schema/comparison.js";
import { instant, withValues } from "../schema/comparison.js";
import type { Scalar, Schema, Values } from "../schema/schema.js";
import { fieldsOf } from "../schema/schema.js";
import type { Column, ColumnKind, FoundTable } from "./catalogue.js";
import { named } from "./catalogue.js";
import { toColumn, Unfit } from "./column-values.js";
import type { Forms, Kind } from "./kind.js";
import { misfitOf } from "./misfits.js";

/** A field, and the column that holds it. */
export interface Slot {
  readonly name: string;
  /** With the format that its column implies. */
  readonly field: Schema;
  readonly column: Column;
  readonly forms: Forms;
}

const FORMATS: Partial<Record<ColumnKind, string>> = { timestamp: "date-time", date: "date", time: "time" };
/** These compare by what they mean, and any other text by its letters. */
const MEANT = /^(date-time|date|time|decimal)$/;

let made = 0;

/** A record on a table that Toolwright did not make, with what the catalogue says of that table. */
export class Table {
  /** Tells its compiled queries from those of an earlier reading of the catalogue. */
  readonly serial: number = ++made;
  readonly name: RawBuilder<unknown>;
  readonly slots: ReadonlyMap<string, Slot>;
  readonly misfits: readonly string[];
  /**
   * The table under the record's names, which every read selects from. Each field is there as it is read, as it is
   * sorted (`_by`) and as it is compared (`_is`).
   */
  readonly view: RawBuilder<Values>;

  constructor(
    readonly kind: Kind,
    readonly record: RecordDefinition,
    readonly found: FoundTable,
  ) {
    const { source, schema, ownerField } = record.table ?? {};
    const implied = [...keysOf(record), ownerField ?? []]
      .flat()
      .map((name): [string, Schema] => [name, { type: "string" }]);
    const fields = new Map([...implied, ...fieldsOf(record.fields)]);
    const [slots, misfits] = [new Map<string, Slot>(), [] as string[]];
    for (const [name, field] of fields) {
      const column = named(found.columns, field.column ?? name, kind.isCaseBlind);
      const misfit = misfitOf(name, field, column, found, kind.name === "sqlite" || !source);
      // A table in the store may lack the column of an optional field.
      if (misfit && (column || source || record.fields.required?.includes(name))) misfits.push(misfit);
      if (!column) continue;
      const implies = field.type === "string" && !field.format ? { ...field, format: FORMATS[column.kind] } : field;
      slots.set(name, { name, field: implies, column, forms: kind.forms(column, implies, sql.id(column.name)) });
    }
    this.name = schema === undefined ? sql.id(found.name) : sql.id(schema, found.name);
    this.slots = slots;
    this.misfits = misfits;
    this.view = sql`(select ${sql.join([...fields].flatMap(([name, field]) => this.#columnsOf(name, field)))} from ${this.name})`;
  }

  /** The comparisons of the view's columns that come to this one of a field. `isExact` overrules the column's collation. */
  compare([name, operator, wanted]: Comparison, isExact: boolean): Comparison[] {
    const slot = this.slots.get(name);
    const [sorted, compared] = [`_by${name}`, `_is${name}`];
    if (!slot) return [[sorted, "in", []]];
    const { field, column } = slot;
    const isRange = operator === ">=" || operator === "<=";
    const values = [wanted].flat();

    if (field.format === "date-time" && (this.#instantOf(slot) || column.kind !== "timestamp"))
      return [
        withValues([this.#instantOf(slot) ? compared : sorted, operator, wanted], (each) => instant(String(each))),
      ];
    const isText = field.type === "string" && !MEANT.test(field.format ?? "");
    const byText = withValues([compared, operator, wanted], String);
    if (isText && (column.kind === "other" || column.kind === "json" || (isExact && operator === "not in")))
      return [byText];
    if (isText && isRange && (isExact || !/^(text|integer|decimal|money|float)$/.test(column.kind))) return [byText];

    if (isRange) return [bounded(sorted, operator, slot, wanted as Scalar)];
    const held = values
      .map((each) => toColumn(column, field, each))
      .filter((each): each is Scalar => !(each instanceof Unfit));
    const native: Comparison =
      operator === "=" && held.length > 0
        ? [sorted, operator, held[0] as Scalar]
        : [sorted, operator === "=" ? "in" : operator, held];
    // The first finds the rows by an index.
    return isText && isExact && held.length > 0 ? [native, byText] : [native];
  }

  /** One field's value, from what was read. */
  decode(name: string, read: unknown): unknown {
    const slot = this.slots.get(name);
    if (!slot || read === undefined || read === null) return undefined;
    try {
      // SQLite's own functions take a number for seconds since 1970.
      const isSeconds = typeof read === "number" && slot.field.format === "date-time";
      return fromColumn(slot.field, isSeconds ? new Date(read * 1000).toJSON() : read, name);
    } catch (error) {
      if (!(error instanceof Misfit)) throw error;
      throw new ToolError("internal", `A ${this.record.name} has a value of ${error.path} that does not fit the spec.`);
    }
  }

  /** A field as a `sql` tool's query gets it: of its column's own type, so that it can be summed and compared. */
  inQuery(name: string): Expression<unknown> {
    const slot = this.slots.get(name);
    if (slot && this.#instantOf(slot)) return sql.id(`_is${name}`);
    return sql.id(
      slot && isSortable(slot.field) && !/^(other|json)$/.test(slot.column.kind) ? `_by${name}` : `_as${name}`,
    );
  }

  #columnsOf(name: string, field: Schema): Expression<unknown>[] {
    const slot = this.slots.get(name);
    const { read, sorted, exact } = slot?.forms ?? { read: sql`null`, sorted: sql`null`, exact: sql`null` };
    const forms: Record<string, Expression<unknown>> = { "": read };
    if (isSortable(field)) Object.assign(forms, { _by: sorted, _is: (slot && this.#instantOf(slot)) ?? exact });
    if (!slot || !isSortable(field) || /^(other|json)$/.test(slot.column.kind))
      forms._as = slot ? sql.id(slot.column.name) : read;
    return Object.entries(forms).map(([prefix, form]) => sql`${form} as ${sql.id(prefix + name)}`);
  }

  /** An extension writes times in the one spelling that sorts, so its index serves. */
  #instantOf({ field, column, forms }: Slot): Expression<unknown> | undefined {
    const mayVary = this.record.table?.source !== undefined || column.kind === "timestamp";
    return field.format === "date-time" && mayVary ? forms.instant : undefined;
  }
}

/** A bound that lies outside the column's values holds for every row or for none. */
function bounded(sorted: string, operator: ">=" | "<=", { column, field }: Slot, bound: Scalar): Comparison {
  const isRounded = column.kind === "integer" && /^-?\d+\.\d+$/.test(String(bound));
  const value = toColumn(
    column,
    field,
    isRounded ? (operator === ">=" ? Math.ceil : Math.floor)(Number(bound)) + 0 : bound,
  );
  if (!(value instanceof Unfit)) return [sorted, operator, value];
  const [end, last] = value.past ?? [];
  return last !== undefined && (end === "least") === (operator === ">=")
    ? [sorted, operator, last]
    : [sorted, "in", []];
}
