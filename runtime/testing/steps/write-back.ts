import fc, { type Arbitrary } from "fast-check";
import type { RecordDefinition } from "../../definition/record.js";
import { testedFields } from "../../schema/condition.js";
import { fieldsOf, isValues, own, pick, type Schema, type Values } from "../../schema/schema.js";
import { fitsText } from "../inputs/texts.js";
import { applies, valuesUnder } from "../oracle/conditions.js";
import { masked } from "../oracle/view.js";
import { isVisible, type RawRow } from "../rig/rows.js";
import { has, type TestedTool } from "../tested.js";
import { conditionsOn, PLAIN_LABELS, UNKNOWN_ID } from "./field-values.js";
import { chosen, Late } from "./late.js";
import { type Edit, REARRANGEMENTS } from "./masked-lists.js";

/** The tool's arguments that hold a secret or decide whether something is one. */
export function secretArguments({ input }: TestedTool, { fields, key }: RecordDefinition): string[] {
  const isDecisive = (name: string): boolean =>
    fieldsOf(fields).some(([, { secret }]) => testedFields(secret).includes(name));
  return fieldsOf(input).flatMap(([name, field]) =>
    name !== key && (field.secret || has(field, "secret") || isDecisive(name)) ? name : [],
  );
}

export function rowsWithSecrets(rows: readonly RawRow[], record: RecordDefinition, account: string): RawRow[] {
  return rows.filter(
    (row) =>
      row.record === record && isVisible(row, account) && valuesUnder("secret", record.fields, row.values).length > 0,
  );
}

/** Updates that send a row's masks back: as they were read, rearranged, or under labels that are not secret. */
export function writeBacks(tool: TestedTool, record: RecordDefinition): Arbitrary<Late> {
  const edits = fc.oneof(
    fc.constantFrom<Edit>(relabelled, (_, values) => values),
    REARRANGEMENTS,
  );
  return fc.tuple(fc.nat(99), edits).map(
    ([index, edit]) =>
      new Late(({ rows, account }) => {
        const row = chosen(rowsWithSecrets(rows, record, account), index);
        if (!row) return { [record.key]: tool.input.properties?.[record.key]?.type === "integer" ? 0 : UNKNOWN_ID };
        return writtenBack(tool, row, edit);
      }),
  );
}

export function writtenBack(tool: TestedTool, { record, values }: RawRow, edit: Edit): Values {
  return pick(edit(record.fields, masked(record.fields, values)), [record.key, ...secretArguments(tool, record)]);
}

function relabelled(schema: Schema, values: Values): Values {
  const result = { ...values };
  for (const [name, field] of fieldsOf(schema)) {
    const value = own(values, name);
    const conditions = conditionsOn(schema, name);
    const candidates =
      field.enum ??
      (field.type === "boolean"
        ? [true, false]
        : field.type === "string"
          ? PLAIN_LABELS.filter((label) => fitsText(field, label))
          : []);
    const plain = candidates.find((label) => !conditions.some((condition) => applies(condition, { [name]: label })));
    const inner = (item: unknown): unknown => (isValues(item) ? relabelled(field.items ?? field, item) : item);
    if (conditions.length > 0 && plain !== undefined) result[name] = plain;
    else if (value !== undefined) result[name] = Array.isArray(value) ? value.map(inner) : inner(value);
  }
  return result;
}
