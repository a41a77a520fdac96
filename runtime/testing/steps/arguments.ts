import fc, { type Arbitrary } from "fast-check";
import type { RecordDefinition } from "../../definition/record.js";
import type { Values } from "../../schema/schema.js";
import { own, pick, type Schema } from "../../schema/schema.js";
import { isRequired } from "../inputs/json-schema.js";
import { fitsText } from "../inputs/texts.js";
import type { Leaf } from "../inputs/valid-values.js";
import { comparedField, plain, searchable } from "../oracle/listing.js";
import type { RawRow } from "../rig/rows.js";
import { isVisible } from "../rig/rows.js";
import { isConstrained, isListing, naming, oneInput, type Tested, type TestedTool } from "../tested.js";
import { fieldValues, rowIds } from "./field-values.js";
import { chosen, Late, resolved } from "./late.js";
import { passingCase, withCase } from "./rule-cases.js";
import { secretArguments, writeBacks } from "./write-back.js";

/** Makes a query of pieces of a row's texts: as it stands, without case and accents, or with words in another order. */
const RETYPINGS = fc.constantFrom<(piece: string, other: string) => string>(
  (piece) => piece,
  plain,
  (piece, other) => `${piece} ${other}`.split(" ").reverse().join(" "),
);

const known = new WeakMap<TestedTool, Arbitrary<unknown>>();

/** Valid arguments that mostly name rows which exist, and texts and values which those rows hold. */
export function argumentsOf(tested: Tested, tool: TestedTool): Arbitrary<unknown> {
  const all = known.get(tool) ?? made(tested, tool);
  known.set(tool, all);
  return all;
}

function made(tested: Tested, tool: TestedTool): Arbitrary<unknown> {
  const [{ records }, [record]] = [tested, tool.records];
  const steer = (leaf: Leaf, usual: Arbitrary<unknown>): Arbitrary<unknown> | undefined => {
    if (tool.paging && leaf.path.join() === "cursor") return fc.constant(undefined);
    if (!tool.cell) return forHandler(tool, leaf, usual);
    const [name = "", inner] = leaf.path;
    if (inner !== undefined || tool.cell === "create") return undefined;
    if (isListing(tool)) return forListing(tool, name, leaf.schema as Schema, usual);
    return name === tool.key && !record?.keys
      ? fc.oneof({ arbitrary: rowIds(tool.records, leaf.schema as Schema), weight: 15 }, usual)
      : undefined;
  };
  const any = fieldValues(tool.input, { records, steer, inTable: tool.records.find(({ table }) => table) });
  const free = tool.takesKey && record?.keys ? withKeys(tool, any) : any;
  const isWritten = record && (tool.cell === "create" || tool.cell === "update");
  const fresh = isWritten && isConstrained(tested, tool) ? steered(tool, record, free) : free;
  const keepsSecrets = record && tool.cell === "update" && secretArguments(tool, record).length > 0;
  return keepsSecrets ? fc.oneof({ arbitrary: fresh, weight: 2 }, writeBacks(tool, record)) : fresh;
}

/** The parts of a key are taken from one row, which the caller mostly may see. */
function withKeys(tool: TestedTool, any: Arbitrary<unknown>): Arbitrary<Late> {
  return fc.tuple(any, fc.nat(7), fc.nat(99)).map(
    ([args, way, index]) =>
      new Late((moment) => {
        const row = chosen(
          moment.rows,
          index,
          (each) => tool.records.includes(each.record) && isVisible(each, moment) === way < 6,
        );
        return { ...(resolved(args, moment) as Values), ...(row && way < 7 && naming(tool, row)) };
      }),
  );
}

/** Values at random would seldom keep to a rule, or clash with a row. Mostly they are made to, and sometimes. */
function steered(tool: TestedTool, record: RecordDefinition, free: Arbitrary<unknown>): Arbitrary<Late> {
  return fc.tuple(free, fc.nat(3), fc.nat(99)).map(
    ([args, way, index]) =>
      new Late((moment) => {
        const twin = way === 2 ? chosen(moment.rows, index, (row) => row.record === record) : undefined;
        const values = {
          ...(way < 3 && passingCase(record, moment)),
          ...pick(twin?.values ?? {}, record.unique?.flat() ?? []),
        };
        const plain = resolved(args, moment) as Values;
        const one = (each: Values): Values => withCase(oneInput(tool), each, values);
        return tool.many ? { items: (plain.items as Values[]).map(one) } : one(plain);
      }),
  );
}

/** The spec does not say which of a handler's arguments is an id, so its name has to. */
function forHandler(
  { records, sql }: TestedTool,
  { path, schema, field }: Leaf,
  usual: Arbitrary<unknown>,
): Arbitrary<unknown> | undefined {
  const name = path.at(-1) ?? "";
  const { secret, references } = field as Schema;
  if (records.length === 0 || secret || references || schema.enum) return undefined;
  const holder = sql === undefined ? undefined : records.find(({ fields }) => own(fields.properties, name));
  if (holder) {
    const held = fc
      .tuple(fc.nat(99), usual)
      .map(
        ([index, spare]) =>
          new Late(({ rows }) =>
            fitted(schema as Schema, own(chosen(rows, index, (row) => row.record === holder)?.values, name), spare),
          ),
      );
    return fc.oneof({ arbitrary: held, weight: 5 }, usual);
  }
  const named = records.filter((record) => name.toLowerCase().startsWith(record.name.toLowerCase()));
  const isId =
    /(^id|[_-]id|Id|ID)s?$/.test(name) || records.some((record) => record.key === name || record.name === name);
  const ids = fc
    .tuple(rowIds(named.length > 0 ? named : records, schema as Schema), usual)
    .map(([id, spare]) => new Late((moment) => fitted(schema as Schema, id.resolve(moment), spare)));
  return schema.type === "string" || isId
    ? fc.oneof({ arbitrary: ids, weight: isId ? 40 : 1 }, { arbitrary: usual, weight: 5 })
    : undefined;
}

function forListing(tool: TestedTool, name: string, schema: Schema, usual: Arbitrary<unknown>): Arbitrary<unknown> {
  const absent = fc.constant(undefined);
  const filter = own(tool.filters, name);
  if (name === "cursor") return absent;
  if (name === "type" && tool.isMixed) return fc.oneof(absent, usual);
  if (!filter || "choices" in filter) return usual;

  const fromRows = fc.tuple(fc.nat(99), fc.nat(999), fc.integer({ min: 1, max: 8 }), RETYPINGS, usual).map(
    ([index, start, length, retyped, spare]) =>
      new Late(({ rows }) => {
        const row = chosen(rows, index, ({ record }) => tool.records.includes(record));
        if (!row) return spare;
        if (!("matches" in filter)) return fitted(schema, own(row.values, comparedField(filter)), spare);
        return fitted(schema, retyped(pieceOf(row, start, length), pieceOf(row, start + 1, length)), spare);
      }),
  );
  const given = fc.oneof({ arbitrary: fromRows, weight: 3 }, usual);
  return isRequired(tool.input, name) || "in" in filter ? given : fc.oneof(absent, given);
}

function pieceOf({ record, values }: RawRow, start: number, length: number): string {
  const points = [...(chosen(searchable(record.fields, values), start)?.text.slice(0, 200).toWellFormed() ?? "")];
  const first = start % points.length;
  return points.slice(first, first + length).join("");
}

function fitted(schema: Schema, value: unknown, spare: unknown): unknown {
  if (typeof value === "string") return schema.type === "string" && fitsText(schema, value) ? value : spare;
  return value === undefined || schema.type === "string" ? spare : value;
}
