import { findField } from "../../checks/field-use.js";
import type { Reporter } from "../../diagnostics/reporter.js";
import { setOf, text } from "../../language/building-blocks.js";
import type { Field } from "../../language/field.js";
import type { DraftRecord } from "../../language/record.js";
import type { DraftTool } from "../../language/tool.js";
import { fieldSchema, loosened, mayBeLeftOut, type NamedSchema } from "../../model/field-schema.js";

export const ChosenFieldsSpec = setOf(
  "The fields that create or update takes, or that read returns. Default: all.",
  text("A field."),
);

/** Why a verb cannot take a field, if that is so. */
export type WhyNot = (record: DraftRecord, field: Field) => string | undefined;

/** What keeps any tool from setting a field. */
export const whyUnwritable: WhyNot = (record, field) => {
  if (record.declared.byName.get(field.name) !== field) return "is set by the server";
  if (field.name === record.spec.ownerField) return "holds the caller's account";
  if (field.spec.from !== undefined) return `is set from ${field.spec.from}`;
  return field.spec.readOnly ? "is readOnly" : undefined;
};

/** The fields that the tool names, or else all, without those that its verb cannot take. */
export function chosenFields({ spec }: DraftTool, record: DraftRecord, whyNot?: WhyNot): Field[] {
  const all = whyNot ? record.declared.fields : [...record.columns.values()];
  const named = spec.fields?.flatMap((name) => record.columns.get(name) ?? []) ?? all;
  return named.filter((field) => !whyNot?.(record, field));
}

export function checkChosenFields(tool: DraftTool, record: DraftRecord, report: Reporter, whyNot?: WhyNot): void {
  for (const [index, name] of (tool.spec.fields ?? []).entries()) {
    const at = [...tool.path, "fields", index];
    const field = findField(name, record, at, report);
    const reason = field && whyNot?.(record, field);
    const [use, wanted] = [`set by ${tool.name}`, `only fields that ${tool.verb} can set`];
    if (reason) report.atValue(at, "unfit-field", { field: name, use, reason, wanted });
  }
}

export function argumentFor(field: Field): NamedSchema {
  const { nullable: _, column: __, ...schema } = fieldSchema(field, "incoming");
  return { name: field.name, schema: mayBeLeftOut(field) ? loosened(schema) : schema, required: !field.optional };
}
