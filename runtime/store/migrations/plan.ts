import type { RecordDefinition } from "../../definition/record.js";
import { formerNames } from "./carry-over.js";
import { type StoredRecord, storedRecord } from "./shape.js";

export interface Change {
  readonly source: StoredRecord;
  readonly record: RecordDefinition;
}

export interface Plan {
  readonly created: readonly RecordDefinition[];
  readonly changed: readonly Change[];
  readonly removed: readonly StoredRecord[];
}

export function planOf(stored: readonly StoredRecord[], records: readonly RecordDefinition[]): Plan {
  const former = formerNames(
    stored.map(({ name }) => name),
    records.map(({ name, renamedFrom }) => [name, renamedFrom]),
  );
  const pairs = records.flatMap((record) => {
    const source = stored.find(({ name }) => name === former.get(record.name));
    return source ? { source, record } : [];
  });
  const changed = pairs.filter(({ source, record }) => JSON.stringify(source) !== JSON.stringify(storedRecord(record)));
  return {
    created: records.filter(({ name }) => !former.has(name)),
    changed,
    removed: stored.filter((old) => !pairs.some(({ source }) => source === old)),
  };
}
