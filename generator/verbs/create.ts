import { neededFields } from "../checks/required-fields.js";
import { text } from "../language/building-blocks.js";
import type { VerbDescriptor } from "./descriptor.js";
import {
  argumentFor,
  ChosenFieldsSpec,
  checkChosenFields,
  chosenFields,
  whyUnwritable,
} from "./parts/chosen-fields.js";
import { overRecords } from "./parts/over-records.js";

const KEYS = { fields: ChosenFieldsSpec };

export const create: VerbDescriptor<typeof KEYS> = overRecords({
  schema: text("Creates a row of this record."),
  keys: KEYS,
  demands: () => ({ newRows: true }),
  check(tool, report) {
    const [record] = tool.records;
    const [{ fields }, at] = [tool.spec, [...tool.path, "fields"]];
    if (!record || !fields) return;
    checkChosenFields(tool, record, report, whyUnwritable);
    const missing = neededFields(record, report).flatMap(({ name, spec }) =>
      spec.readOnly || fields.includes(name) ? [] : name,
    );
    if (missing.length > 0 && !report.isFlawed(at))
      report.atKey(at, "create-misses-field", { tool: tool.name, missing });
  },
  arguments: (tool, record) => chosenFields(tool, record, whyUnwritable).map(argumentFor),
});
