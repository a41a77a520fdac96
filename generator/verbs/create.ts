import { neededFields } from "../checks/required-fields.js";
import { count, text } from "../language/building-blocks.js";
import type { DraftRecord } from "../language/record.js";
import { isMadeKey } from "../language/record.js";
import { always, objectOf } from "../model/field-schema.js";
import type { VerbDescriptor } from "./descriptor.js";
import {
  argumentFor,
  ChosenFieldsSpec,
  checkChosenFields,
  chosenFields,
  whyUnwritable,
} from "./parts/chosen-fields.js";
import { overRecords } from "./parts/over-records.js";
import { idOf } from "./parts/rows.js";

const KEYS = {
  fields: ChosenFieldsSpec,
  many: count("Has create take up to this many items and return their ids. It stores all or none.", 1, 1000),
};

export const create: VerbDescriptor<typeof KEYS, { readonly many?: boolean }> = overRecords({
  schema: text("Creates a row of this record."),
  keys: KEYS,
  check(tool, report) {
    const [record] = tool.records;
    const [{ fields }, at] = [tool.spec, [...tool.path, "fields"]];
    if (!record || !fields) return;
    checkChosenFields(tool, record, report, whyUnwritable);
    // A table may have a default for what is left out.
    if (record.spec.table) return;
    const missing = neededFields(record, report).flatMap(({ name, spec }) =>
      spec.readOnly || fields.includes(name) ? [] : name,
    );
    if (missing.length > 0 && !report.isFlawed(at))
      report.atKey(at, "create-misses-field", { tool: tool.name, missing });
  },
  signature(tool) {
    const [record, maxItems] = [tool.records[0] as DraftRecord, tool.spec.many];
    const fields = chosenFields(tool, record, whyUnwritable).map((field) =>
      isMadeKey(record, field) ? { ...field, optional: true } : field,
    );
    const [items, id] = [objectOf(fields.map(argumentFor)), idOf(tool, record)];
    if (maxItems === undefined) return { input: items, output: objectOf(id) };
    return {
      input: objectOf([always("items", { type: "array", items, minItems: 1, maxItems })]),
      output: objectOf([always("ids", { type: "array", items: id.length > 1 ? objectOf(id) : id[0]?.schema })]),
      eachOf: "items",
    };
  },
  options: ({ spec }) => ({ many: spec.many === undefined ? undefined : true }),
});
