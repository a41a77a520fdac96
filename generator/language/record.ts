import type { Path } from "../load/tree.js";
import { type Field, type FieldSet, isScalarType, isSingleText, readField, readFields, type Types } from "./field.js";
import type { RecordSpec } from "./record-spec.js";

export const TIMES: readonly string[] = ["createdAt", "updatedAt"];
/** Tools take or return these beside a record's keys. */
export const TAKEN_BESIDE_KEYS: readonly string[] = ["truncated", "snippet", "offset", "clear"];

export interface DraftRecord {
  readonly name: string;
  readonly path: Path;
  readonly spec: RecordSpec;
  readonly declared: FieldSet;
  /** Declared, or else implied. */
  readonly key: Field;
  /** That one, or for a table several or none. */
  readonly keys: readonly Field[];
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
  const keyNamed = (each: string): Field =>
    declared.byName.get(each) ?? readField(each, "string", { ...about, path }, types);
  const hasNone = spec.table !== undefined && spec.key === "none" && !declared.byName.has("none");
  const keys = hasNone ? [] : [spec.key ?? "id"].flat().map(keyNamed);
  const [key = keyNamed("id")] = keys;
  const times = TIMES.flatMap(
    (time) =>
      declared.byName.get(time) ??
      (spec.table ? [] : readField(time, { type: "string", format: "date-time" }, { ...about, path }, types)),
  );
  const columns = new Map([...keys, ...declared.byName.values(), ...times].map((field) => [field.name, field]));
  const title = declared.byName.get(spec.titleField ?? "title");
  return {
    name,
    path,
    spec,
    declared,
    key,
    keys,
    times,
    columns,
    title: title && isSingleText(title) ? title : undefined,
  };
}

/** Whether a row cannot be stored until a caller or a hook has given the field a value. */
export function needsValue(record: DraftRecord, field: Field): boolean {
  const isFilledIn =
    field.spec.from !== undefined ||
    field.name === record.spec.ownerField ||
    (record.spec.table !== undefined && field.spec.readOnly) ||
    isMadeKey(record, field);
  return !field.optional && field.spec.default === undefined && !isFilledIn;
}

/** Whether the field is a key that the database makes when a new row comes without one. */
export function isMadeKey({ spec, keys }: DraftRecord, field: Field): boolean {
  const isOnly = spec.table !== undefined && keys.length === 1 && keys[0] === field;
  return isOnly && (spec.source !== undefined || field.typeName === "integer");
}

/** Newest first where rows have a time, and otherwise by their key, or by the first field that can sort. */
export function defaultOrder({ columns }: DraftRecord): string | undefined {
  if (columns.has("createdAt")) return "-createdAt";
  return [...columns.values()].find(
    ({ typeName, lists, spec }) => isScalarType(typeName) && lists === 0 && !spec.secret,
  )?.name;
}

/** Those of its fields and its own, sorted, so that moving one migrates nothing. */
export function uniqueSets({ declared, spec }: DraftRecord): (readonly string[])[] {
  const sets = [...declared.fields.flatMap(({ name, spec }) => (spec.unique ? [[name]] : [])), ...(spec.unique ?? [])];
  return [...new Map(sets.map((names) => [names.toSorted().join(" "), names]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, names]) => names);
}
