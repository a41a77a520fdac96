import type { Schema } from "../../runtime/schema/schema.js";
import { findField, isOpenText } from "../checks/field-use.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { text } from "../language/building-blocks.js";
import type { DraftRecord } from "../language/record.js";
import type { DraftTool } from "../language/tool.js";
import { always, objectOf, optional } from "../model/field-schema.js";
import { mapInner } from "../model/schema-tree.js";
import type { VerbDescriptor } from "./descriptor.js";
import { ChosenFieldsSpec, checkChosenFields, chosenFields } from "./parts/chosen-fields.js";
import { oneOrSeveral, overRecords } from "./parts/over-records.js";
import { row, taggedRecord, tagOf } from "./parts/rows.js";

const KEYS = { fields: ChosenFieldsSpec, window: text("Gives read an argument offset, into this field.") };

export const read: VerbDescriptor<typeof KEYS, { readonly window?: string }> = overRecords({
  schema: oneOrSeveral("Reads a row of"),
  keys: KEYS,
  takesKey: true,
  check(tool, report) {
    const [record] = tool.records;
    if (tool.mixed) {
      const [owner, belongs] = [`${tool.name}, which reads several records`, "a read of one record"];
      for (const key of Object.keys(KEYS).filter((each) => each in tool.spec))
        report.atKey([...tool.path, key], "misplaced-key", { key, owner, belongs });
    } else if (record) {
      checkChosenFields(tool, record, report);
      checkWindow(tool, record, report);
    }
  },
  arguments: ({ spec }) => (spec.window ? [optional("offset", { type: "integer", minimum: 0, default: 0 })] : []),
  result(tool, record) {
    const whole = (each: DraftRecord): Schema => row(each, [], [...each.keys, ...chosenFields(tool, each)]);
    if (!tool.mixed) return whole(record);
    return { anyOf: tool.records.map((each) => objectOf([tagOf(each), always("item", whole(each))])) };
  },
  options: ({ spec }) => ({ window: spec.window }),
  renamed({ output = {}, ...tool }, renames) {
    const { of } = tool.action;
    const item = (form: Schema): Schema => mapInner(form, (field) => renames.row(field, taggedRecord(form)));
    return { ...tool, output: typeof of === "string" ? renames.row(output, of) : mapInner(output, item) };
  },
});

function checkWindow({ path, spec }: DraftTool, record: DraftRecord, report: Reporter): void {
  if (spec.window === undefined) return;
  const [at, use] = [[...path, "window"], "a window"];
  const field = findField(spec.window, { declared: record.declared }, at, report);
  if (!field || !isOpenText(field, use, at, report)) return;
  if (!spec.fields || spec.fields.includes(field.name) || report.isFlawed([...path, "fields"])) return;
  const [reason, wanted] = ["is not among the tool's fields", "a field that the tool returns"];
  report.atValue(at, "unfit-field", { field: field.name, use, reason, wanted });
}
