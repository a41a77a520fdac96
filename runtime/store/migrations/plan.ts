import type { RecordDefinition } from "../../definition/record.js";
import { formerNames } from "./carry-over.js";
import { type StoredRecord, storedRecord } from "./shape.js";

/** Every kind of change takes the same way: a record gets a new table, which takes the rows of its old one. */
export interface Plan {
  readonly made: readonly { readonly record: RecordDefinition; readonly source?: StoredRecord }[];
  readonly retired: readonly StoredRecord[];
}

export function planOf(stored: readonly StoredRecord[], records: readonly RecordDefinition[]): Plan {
  const former = formerNames(
    stored.map(({ name }) => name),
    records.map(({ name, renamedFrom }) => [name, renamedFrom]),
  );
  const pairs = records.map((record) => ({
    record,
    source: stored.find(({ name }) => name === former.get(record.name)),
  }));
  const same = pairs.filter(({ record, source }) => JSON.stringify(source) === JSON.stringify(storedRecord(record)));
  return {
    made: pairs.filter((pair) => !same.includes(pair)),
    retired: stored.filter((old) => !same.some(({ source }) => source === old)),
  };
}
