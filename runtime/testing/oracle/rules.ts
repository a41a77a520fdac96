import type { RecordDefinition } from "../../definition/record.js";
import type { Schema, Values } from "../../schema/schema.js";
import { isValues, own } from "../../schema/schema.js";
import type { RawRow } from "../rig/rows.js";
import type { TestedTool } from "../tested.js";
import { oneInput } from "../tested.js";
import type { Attempt } from "../trial.js";
import { compareAs } from "./compare.js";
import type { ByName } from "./fields.js";
import { mapped } from "./fields.js";

type WrittenTest = ByName<unknown> | readonly ByName<unknown>[];

export interface WrittenRule extends Partial<Record<"on" | "tools" | "except", readonly string[]>> {
  readonly rows?: WrittenTest;
  readonly arguments?: WrittenTest;
}

export interface TestedEntry {
  readonly key: string;
  readonly operator: string;
  /** As they are written. */
  readonly operands: readonly unknown[];
}

export interface TestedRule extends Omit<WrittenRule, "rows" | "arguments"> {
  readonly name: string;
  readonly isOnRows: boolean;
  readonly test: readonly (readonly TestedEntry[])[];
}

/** Someone whose view of the rows is asked for. */
export interface Viewer {
  readonly account: string;
  /** Those that fit their fields. */
  readonly claims: Values;
  /** Those that bind this caller. */
  readonly rules: readonly TestedRule[];
}

export function readRules(written: ByName<WrittenRule> = {}): TestedRule[] {
  const entriesOf = ([key, value]: [string, unknown]): TestedEntry[] =>
    Object.entries(isValues(value) ? value : { in: value }).map(([operator, given]) => ({
      key,
      operator,
      operands: [given].flat(),
    }));
  return Object.entries(written).map(([name, { rows, arguments: args, ...rule }]) => ({
    ...rule,
    name,
    isOnRows: rows !== undefined,
    test: [rows ?? args ?? []].flat().map((entries) => Object.entries(entries).flatMap(entriesOf)),
  }));
}

export function bindingRules(rules: readonly TestedRule[], role: string): TestedRule[] {
  return rules.filter(({ except }) => !except?.includes(role));
}

function isOn({ on = [] }: TestedRule, cell: string): boolean {
  return on.includes(cell) || on.includes(cell.replace(/^\w+:/, ""));
}

export function rulesOnRows(rules: readonly TestedRule[], record: string, ...verbs: string[]): TestedRule[] {
  return rules.filter((rule) => rule.isOnRows && verbs.some((verb) => isOn(rule, `${verb}:${record}`)));
}

export function rulesOnArguments(rules: readonly TestedRule[], tool: TestedTool, type?: unknown): TestedRule[] {
  const needs = tool.isMixed && type !== undefined ? [`${tool.cell}:${type}`] : tool.needs;
  return rules.filter(
    (rule) => !rule.isOnRows && (rule.tools?.includes(tool.name) || needs.some((cell) => isOn(rule, cell))),
  );
}

/** A missing claim is among them as `undefined`. */
export function operandsOf({ operands }: Pick<TestedEntry, "operands">, { account, claims }: Viewer): unknown[] {
  return operands.flatMap((operand) => {
    if (typeof operand !== "string") return operand;
    if (operand === "$account") return account;
    return operand.startsWith("$claims.") ? own(claims, operand.slice(8)) : operand.replace(/^\$\$/, "$");
  });
}

export function entryHolds(entry: TestedEntry, value: unknown, field: Schema, viewer: Viewer): boolean {
  if (Array.isArray(value)) return value.length > 0 && value.every((item) => entryHolds(entry, item, field, viewer));
  const operands = operandsOf(entry, viewer);
  if (value === undefined || value === null || operands.includes(undefined)) return false;
  const orders = operands.map((operand) => compareAs(field, value, operand));
  const [order = Number.NaN] = orders;
  const answers: ByName<boolean> = {
    in: orders.includes(0),
    notIn: !orders.includes(0),
    atLeast: order >= 0,
    atMost: order <= 0,
  };
  return answers[entry.operator] === true;
}

/** The value or values at a key with dots, and the schema of one. */
export function valueAt(schema: Schema, holder: unknown, key: string): [value: unknown, field: Schema] {
  const step = (value: unknown, name: string): unknown =>
    Array.isArray(value) ? value.map((item) => step(item, name)) : isValues(value) ? own(value, name) : undefined;
  const single = (field: Schema): Schema => (field.items ? single(field.items) : field);
  return key
    .split(".")
    .reduce<[unknown, Schema]>(
      ([value, field], name) => [
        step(value, name),
        single(own(field.properties, name) ?? field.additionalProperties ?? {}),
      ],
      [holder, schema],
    );
}

export function allHold(rules: readonly TestedRule[], schema: Schema, values: Values, viewer: Viewer): boolean {
  const holds = (entry: TestedEntry): boolean => entryHolds(entry, ...valueAt(schema, values, entry.key), viewer);
  return rules.every(({ test }) => test.some((entries) => entries.every(holds)));
}

const rowSchemas = new WeakMap<RecordDefinition, Schema>();

/** Its fields, key and times. An id of ours has the format `uuid`, and so is the same in either case. */
export function rowSchemaOf(record: RecordDefinition): Schema {
  const uuid: Schema = { type: "string", format: "uuid", references: record.name };
  const fields = mapped(record.fields.properties, (field) =>
    field.references && field.type === "string" ? { ...uuid, ...field, format: "uuid" } : field,
  );
  const time: Schema = { type: "string", format: "date-time" };
  const schema = rowSchemas.get(record) ?? {
    ...record.fields,
    properties: record.table
      ? record.fields.properties
      : { ...fields, [record.key]: uuid, createdAt: time, updatedAt: time },
  };
  rowSchemas.set(record, schema);
  return schema;
}

export function rowPasses(
  viewer: Viewer,
  verb: string,
  { record, values }: Pick<RawRow, "record" | "values">,
): boolean {
  return (
    viewer.rules.length === 0 ||
    allHold(rulesOnRows(viewer.rules, record.name, verb), rowSchemaOf(record), values, viewer)
  );
}

export function argumentsPass({ tool, input, ...viewer }: Attempt): boolean {
  const calls = tool.many ? (input.items as Values[]) : [input];
  return calls.every((each) => allHold(rulesOnArguments(viewer.rules, tool, input.type), oneInput(tool), each, viewer));
}
