import type { Path } from "../load/tree.js";
import { type Field, type FieldSet, isSingleText, readField, readFields, type Types } from "./field.js";
import type { RecordSpec } from "./record-spec.js";

export const TIMES: readonly string[] = ["createdAt", "updatedAt"];

export interface DraftRecord {
  readonly name: string;
  readonly path: Path;
  readonly spec: RecordSpec;
  readonly declared: FieldSet;
  /** Declared, or else implied. */
  readonly key: Field;
  /** Those of the two times that the record has. */
  readonly times: readonly Field[];
  /** Everything that a row holds, in the order of a read: the key, the fields and the times. */
  readonly columns: ReadonlyMap<string, Field>;
  readonly title: Field | undefined;
}

export function readRecord(name: string, spec: RecordSpec, types: Types): DraftRecord {
  const path = ["records", name];
  const about = { place: "record", owner: `the record ${name}`, path: [...path, "fields"] } as const;
  const declared = readFields(spec.fields ?? {}, about, types);
  const keyName = spec.key ?? "id";
  const key = declared.byName.get(keyName) ?? readField(keyName, "string", { ...about, path }, types);
  const times = TIMES.flatMap(
    (time) =>
      declared.byName.get(time) ??
      (spec.table ? [] : readField(time, { type: "string", format: "date-time" }, { ...about, path }, types)),
  );
  const columns = new Map([key, ...declared.byName.values(), ...times].map((field) => [field.name, field]));
  const title = declared.byName.get(spec.titleField ?? "title");
  return { name, path, spec, declared, key, times, columns, title: title && isSingleText(title) ? title : undefined };
}

/** Whether a row cannot be stored until a caller or a hook has given the field a value. */
export function needsValue(record: DraftRecord, field: Field): boolean {
  const isFilledIn =
    field.spec.from !== undefined ||
    field.name === record.spec.ownerField ||
    (field === record.key && field.spec.readOnly && isSingleText(field));
  return !field.optional && field.spec.default === undefined && !isFilledIn;
}

/** Those of its fields and its own, sorted, so that moving one migrates nothing. */
export function uniqueSets({ declared, spec }: DraftRecord): (readonly string[])[] {
  const sets = [...declared.fields.flatMap(({ name, spec }) => (spec.unique ? [[name]] : [])), ...(spec.unique ?? [])];
  return [...new Map(sets.map((names) => [names.toSorted().join(" "), names]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, names]) => names);
}
