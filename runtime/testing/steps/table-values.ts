import fc, { type Arbitrary } from "fast-check";
import type { RecordDefinition } from "../../definition/record.js";
import { isStructured } from "../../guards/from-outside.js";
import type { Schema } from "../../schema/schema.js";
import { own } from "../../schema/schema.js";
import { toStored, Unfit } from "../../sources/column-values.js";
import type { Table } from "../../sources/table.js";
import type { ByName } from "../oracle/fields.js";
import { fitsField } from "./claims.js";

const [EARLIEST, LATEST] = [Date.parse("1971-01-01"), Date.parse("2037-12-31")];
const LONGEST_KEY = 40;

const TIMES = fc
  .oneof(
    fc.integer({ min: EARLIEST, max: LATEST }),
    fc.integer({ min: 0, max: 3 }).map((days) => Date.parse("2026-01-01") + days * 864e5),
  )
  .map((ms) => new Date(ms).toISOString());

/** Values that every database keeps just as they are, by their format. */
const PLAIN: ByName<Arbitrary<string>> = {
  "date-time": TIMES,
  date: TIMES.map((time) => time.slice(0, 10)),
  time: TIMES.map((time) => `${time.slice(11, 19)}Z`),
  uuid: fc.uuid(),
  decimal: fc
    .oneof(fc.integer({ min: -99_999, max: 9_999_999 }), fc.nat(2000))
    .map((cents) => (cents / 100).toFixed(2)),
};

/** The tables of the server that is being tested. */
const tables = new WeakMap<RecordDefinition, Table>();

export function noteTable(record: RecordDefinition, table: Table): void {
  tables.set(record, table);
}

export function plainValues(schema: Schema, usual: Arbitrary<unknown>): Arbitrary<unknown> {
  const plain = own(PLAIN, schema.format ?? "");
  if (!plain) return usual;
  return fc.tuple(plain, usual).map(([value, spare]) => (fitsField(schema, value) ? value : spare));
}

/** Whether the column of a record's field can hold the value. The spec may know less of it than its table does. */
export function fitsColumn(record: RecordDefinition, name: string, value: unknown): boolean {
  const slot = tables.get(record)?.slots.get(name);
  return !slot || isStructured(slot.field) || !(toStored(slot.column, slot.field, value) instanceof Unfit);
}

/** Values of one field of a `table:` record that its column takes, and that can be its key if it is one. */
export function tableValues(
  record: RecordDefinition,
  name: string,
  schema: Schema,
  usual: Arbitrary<unknown>,
): Arbitrary<unknown> {
  const slot = tables.get(record)?.slots.get(name);
  const isKey = (record.keys ?? [record.key]).includes(name);
  const isFit = (value: unknown): boolean =>
    fitsColumn(record, name, value) && !(isKey && (value === "" || String(value).length > LONGEST_KEY));
  const { kind, labels, length = LONGEST_KEY } = slot?.column ?? {};
  const small = fc.nat(99).map((number) => (schema.type === "string" ? String(number) : number));
  const words = fc.nat().map((number) => number.toString(36).slice(0, length));
  const suited = labels ? fc.constantFrom(...labels) : kind === "uuid" ? fc.uuid() : kind === "text" ? words : small;
  const plain = plainValues({ ...schema, format: schema.format ?? slot?.field.format }, usual);
  return fc.tuple(plain, suited).map(([value, spare]) => (isFit(value) || !fitsField(schema, spare) ? value : spare));
}
