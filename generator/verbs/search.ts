import { always } from "../model/field-schema.js";
import type { VerbDescriptor } from "./descriptor.js";
import { oneOrSeveral, overRecords } from "./parts/over-records.js";
import { PageSpec, pageArguments, pageOf, QUERY } from "./parts/pages.js";
import { idOf, row, titleOf, typeOf } from "./parts/rows.js";

const KEYS = { page: PageSpec };

export const search: VerbDescriptor<typeof KEYS> = overRecords({
  schema: oneOrSeveral("Searches the rows of"),
  keys: KEYS,
  demands: () => ({ titles: true, searchableText: true }),
  checkNames({ name, path, mixed, records: [record] }, report) {
    if (mixed || record?.key.name !== "title" || record.title === record.key) return;
    report.atKey(path, "reserved-name", { noun: "key", name: "title", taken: `the title of each hit of ${name}` });
  },
  arguments: (tool) => [always("query", QUERY), ...pageArguments(tool)],
  result(tool, record) {
    const hit = [...idOf(tool, record), titleOf(tool.records), always("snippet", { type: "string" })];
    return pageOf(row(record, tool.mixed ? [always("type", typeOf(tool)), ...hit] : hit, []));
  },
  omitsSecrets: true,
});
