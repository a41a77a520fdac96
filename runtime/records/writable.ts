import type { RecordDefinition } from "../definition/record.js";
import { repairInput } from "../guards/repair-input.js";
import { invalidArguments } from "../guards/validate.js";
import { fieldsOf, type Schema, type Values } from "../schema/schema.js";
import { findMistakes } from "../schema/validator.js";

type Write = "create" | "update";

const schemas = new WeakMap<RecordDefinition, Record<Write, Schema>>();

/** Holds what hand-written code writes to the rules that a `create` or `update` tool's input has. */
export function checkWritable(record: RecordDefinition, write: Write, values: Values): Values {
  const known = schemas.get(record) ?? writableSchemas(record);
  schemas.set(record, known);
  const repaired = repairInput(known[write], values);
  const mistakes = findMistakes(known[write], repaired, write === "create" ? "in" : "update", record.name);
  if (mistakes.length > 0) throw invalidArguments(mistakes);
  return repaired;
}

function writableSchemas({ fields, key }: RecordDefinition): Record<Write, Schema> {
  const settable = fieldsOf(fields).filter(([, field]) => !field.readOnly);
  const changeable = settable.filter(([name, field]) => !field.immutable && name !== key);
  return {
    create: {
      type: "object",
      properties: Object.fromEntries(settable),
      required: settable.map(([name]) => name).filter((name) => fields.required?.includes(name)),
    },
    update: {
      type: "object",
      properties: Object.fromEntries(changeable.map(([name, field]) => [name, { ...field, default: undefined }])),
    },
  };
}
