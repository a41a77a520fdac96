import type { Schema } from "../../runtime/schema/schema.js";
import { flag, text } from "../language/building-blocks.js";
import { type Field, isSingleText } from "../language/field.js";
import { description } from "../model/description.js";
import { loosened, type NamedSchema, optional } from "../model/field-schema.js";
import type { VerbDescriptor } from "./descriptor.js";
import {
  argumentFor,
  ChosenFieldsSpec,
  checkChosenFields,
  chosenFields,
  type WhyNot,
  whyUnwritable,
} from "./parts/chosen-fields.js";
import { overRecords } from "./parts/over-records.js";

const KEYS = {
  fields: ChosenFieldsSpec,
  clearable: flag("Gives update an argument clear, a list of optional fields to unset."),
};

const whyUnchangeable: WhyNot = (record, field) =>
  whyUnwritable(record, field) ??
  (record.keys.includes(field) ? "is the key" : field.spec.immutable ? "is immutable" : undefined);

export const update: VerbDescriptor<typeof KEYS> = overRecords({
  schema: text("Changes a row of this record."),
  keys: KEYS,
  takesKey: true,
  takesMasks: true,
  hints: () => ({ idempotentHint: true }),
  check(tool, report) {
    const [record] = tool.records;
    if (!record) return;
    checkChosenFields(tool, record, report, whyUnchangeable);
    const isSound = !report.isFlawed([...tool.path, "fields"]) && !report.isFlawed(record.declared.path);
    if (tool.spec.clearable && isSound && !chosenFields(tool, record, whyUnchangeable).some((field) => field.optional))
      report.atKey([...tool.path, "clearable"], "nothing-to-clear", { tool: tool.name });
  },
  checkNames(tool, report) {
    const fields = tool.records.flatMap((record) => chosenFields(tool, record, whyUnchangeable));
    if (!tool.spec.clearable || !fields.some(({ name }) => name === "clear")) return;
    const taken = "the argument that clearable adds";
    report.atKey([...tool.path, "clearable"], "reserved-name", { noun: "field", name: "clear", taken });
  },
  arguments(tool, record) {
    const fields = chosenFields(tool, record, whyUnchangeable);
    const names = fields.filter((field) => field.optional).map(({ name }) => name);
    const items: Schema = { type: "string", enum: names };
    const clear = optional("clear", { type: "array", items, maxItems: names.length, description: "Fields to unset." });
    return [...fields.map(change), ...(tool.spec.clearable ? [clear] : [])];
  },
});

function change(field: Field): NamedSchema {
  const { default: _, ...schema } = argumentFor(field).schema;
  const isCleared = field.optional && field.spec.references && isSingleText(field) && !field.spec.enum;
  const told = isCleared ? { ...schema, description: description([schema.description, '"" clears it.']) } : schema;
  return optional(field.name, loosened(told));
}
