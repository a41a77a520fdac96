import fc, { type Arbitrary } from "fast-check";
import type { RecordDefinition } from "../../definition/record.js";
import { testedFields } from "../../schema/condition.js";
import { fieldsOf, pick, type Schema, type Values } from "../../schema/schema.js";
import { fitsText } from "../inputs/texts.js";
import { applies, valuesUnder } from "../oracle/conditions.js";
import type { Viewer } from "../oracle/rules.js";
import { masked, rewritten } from "../oracle/view.js";
import { isVisible, type RawRow } from "../rig/rows.js";
import { has, type TestedTool } from "../tested.js";
import { conditionsOn, PLAIN_LABELS, UNKNOWN_ID } from "./field-values.js";
import { chosen, Late } from "./late.js";
import { type Edit, REARRANGEMENTS } from "./masked-lists.js";

/** The tool's arguments that hold a secret or decide whether something is one. */
export function secretArguments({ input, keys }: TestedTool, { fields }: RecordDefinition): string[] {
  const isDecisive = (name: string): boolean =>
    fieldsOf(fields).some(([, { secret }]) => testedFields(secret).includes(name));
  return fieldsOf(input).flatMap(([name, field]) =>
    !keys.includes(name) && (field.secret || has(field, "secret") || isDecisive(name)) ? name : [],
  );
}

export function holdsSecrets(record: RecordDefinition, viewer: Viewer): (row: RawRow) => boolean {
  return (row) =>
    row.record === record && isVisible(row, viewer) && valuesUnder("secret", record.fields, row.values).length > 0;
}

const asRead: Edit = (_, values) => values;

/** Updates that send a row's masks back: as they were read, rearranged, or under labels that are not secret. */
export function writeBacks(tool: TestedTool, record: RecordDefinition): Arbitrary<Late> {
  const edits = fc.oneof(fc.constantFrom<Edit>(relabelled, asRead), REARRANGEMENTS);
  return fc.tuple(fc.nat(99), edits).map(
    ([index, edit]) =>
      new Late(({ rows, ...viewer }) => {
        const row = chosen(rows, index, holdsSecrets(record, viewer));
        if (!row)
          return Object.fromEntries(
            tool.keys.map((key) => [key, tool.input.properties?.[key]?.type === "integer" ? 0 : UNKNOWN_ID]),
          );
        return writtenBack(tool, row, edit);
      }),
  );
}

export function writtenBack(tool: TestedTool, { record, values }: RawRow, edit: Edit): Values {
  return pick(edit(record.fields, masked(record.fields, values)), [...tool.keys, ...secretArguments(tool, record)]);
}

function relabelled(root: Schema, values: Values): Values {
  return rewritten(root, values, (value, field, { schema, name }) => {
    const conditions = conditionsOn(schema, name);
    if (conditions.length === 0) return value;
    const texts = field.type === "string" ? PLAIN_LABELS.filter((label) => fitsText(field, label)) : [];
    const labels = field.enum ?? (field.type === "boolean" ? [true, false] : texts);
    return labels.find((label) => !applies(conditions, { [name]: label })) ?? value;
  });
}
