import fc, { type Arbitrary } from "fast-check";
import type { RecordDefinition } from "../../definition/record.js";
import { type Condition, conditionsOf } from "../../schema/condition.js";
import { fieldsOf, type Schema } from "../../schema/schema.js";
import { MASK } from "../../text/mask.js";
import { fitsText } from "../inputs/texts.js";
import { type Leaf, validValues } from "../inputs/valid-values.js";
import { applies } from "../oracle/conditions.js";
import { CREDENTIAL_STARTS, HARMLESS_NAMES, HARMLESS_STARTS, SECRET_NAMES } from "../oracle/known-texts.js";
import { isVisible, type RawRow } from "../rig/rows.js";
import { chosen, Late } from "./late.js";
import { MARKUP } from "./markup.js";
import { tableValues } from "./table-values.js";

export const UNKNOWN_ID = "00000000-0000-4000-8000-000000000000";
/** Text near a clip beyond this costs much to store, so it comes seldom. */
const CHEAP_CLIP = 2000;

export interface FieldOptions {
  readonly records: readonly RecordDefinition[];
  /** The record whose fields these are, if it is on a table. */
  readonly inTable?: RecordDefinition;
  /** For the rows that every trial starts from, which need no dangling reference. */
  readonly isPlanted?: boolean;
  /** Has the first say on each value. */
  steer?(leaf: Leaf, usual: Arbitrary<unknown>): Arbitrary<unknown> | undefined;
}

/** Valid values that exercise the spec's annotations. They may hold `Late` ones. */
export function fieldValues(schema: Schema, { records, inTable, isPlanted, steer }: FieldOptions): Arbitrary<unknown> {
  return validValues(schema, (leaf, any) => {
    const [field, value] = [leaf.field as Schema, leaf.schema as Schema];
    const usual = inTable?.table ? tableValues(inTable, leaf.path.at(-1) ?? "", value, any) : any;
    const fitting = (texts: Arbitrary<string>): Arbitrary<unknown> =>
      fc.tuple(texts, usual).map(([text, spare]) => (fitsText(value, text) ? text : spare));
    const steered = steer?.(leaf, usual);
    if (steered) return steered;
    if (field.references) {
      const targets = records.filter(({ name }) => name === field.references);
      const ids = rowIds(targets, value, isPlanted);
      return isPlanted || value.type !== "string" ? ids : fc.oneof({ arbitrary: ids, weight: 6 }, fc.constant(""));
    }
    if (field.secret) {
      const spare = usual.filter((each) => each !== MASK);
      return startsFor(field).map((start) => new Late(({ canaries }) => canaries.mint(value, spare, start)));
    }
    const labels = labelsFor(leaf.holder as Schema, leaf.path.at(-1) ?? "");
    if (labels.length > 0)
      return labels.some((label) => typeof label !== "string") ? usual : labelValues(labels as string[], value, usual);
    if (value.type !== "string") return usual;
    if (field.html) return fc.oneof(usual, { arbitrary: fitting(MARKUP), weight: 3 });
    const { clip } = field;
    if (clip === undefined) return usual;
    const nearClip = fc
      .tuple(fc.constantFrom("x", "😀"), fc.integer({ min: 0, max: 2 }))
      .map(([unit, more]) => unit.repeat(clip - 1 + more));
    return fc.oneof({ arbitrary: usual, weight: clip > CHEAP_CLIP ? 20 : 3 }, fitting(nearClip));
  });
}

/** Mostly ids of the caller's own rows, and then of those that are deleted, someone else's, or never were. */
export function rowIds(records: readonly RecordDefinition[], schema: Schema, isAlwaysLive = false): Arbitrary<Late> {
  const kinds = isAlwaysLive
    ? fc.constant("live")
    : fc.constantFrom(...Array(5).fill("live"), "upper", "hidden", "hidden", "unknown");
  return fc.tuple(kinds, fc.nat(99)).map(
    ([kind, index]) =>
      new Late(({ rows, type, ...viewer }) => {
        const isNamed = ({ record }: RawRow): boolean =>
          records.includes(record) && (type ?? record.name) === record.name;
        const row = chosen(rows, index, (each) => isNamed(each) && isVisible(each, viewer) !== (kind === "hidden"));
        if (!row || kind === "unknown")
          return schema.type === "integer" ? 987_654_321 : UNKNOWN_ID.slice(0, schema.maxLength);
        return kind === "upper" && !row.record.table ? String(row.id).toUpperCase() : row.id;
      }),
  );
}

/** Where a secret's own shape decides, some canaries are made to look like a credential, and some nearly. */
function startsFor({ secret }: Schema): Arbitrary<string> {
  if (!conditionsOf(secret).some(looksLike("credential"))) return fc.constant("");
  return fc.oneof(fc.constant(""), fc.constantFrom(...CREDENTIAL_STARTS), fc.constantFrom(...HARMLESS_STARTS));
}

export function looksLike(what: "secretName" | "credential"): (condition: Condition) => boolean {
  return (condition) => "looksLike" in condition && condition.looksLike === what;
}

/** The conditions of other fields that look at a field of `holder`. */
export function conditionsOn(holder: Schema, name: string): Condition[] {
  return fieldsOf(holder)
    .filter(([other]) => other !== name)
    .flatMap(([, { secret, html }]) => [...conditionsOf(secret), ...conditionsOf(html)])
    .filter((condition) => condition.field === name);
}

/** Values that clearly meet a condition, and some that nearly do. */
function labelsFor(holder: Schema, name: string): unknown[] {
  const wide = (term: string): string =>
    term.replace(/[!-~]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0));
  const labels = conditionsOn(holder, name).flatMap((condition): readonly unknown[] =>
    "is" in condition
      ? condition.is
      : ("mentions" in condition ? condition.mentions : []).flatMap((term) => [
          term,
          `My ${term.toUpperCase()} 2`,
          wide(term),
          [...term].join("\u200b"),
          `${term.toLowerCase()}board`,
        ]),
  );
  const byName = fieldsOf(holder)
    .flatMap(([, { secret, html }]) => [secret, html])
    .filter((when) => conditionsOf(when).some((test) => test.field === name && looksLike("secretName")(test)));
  if (byName.length === 0) return labels;
  // Whether another label names a secret is not known, so it is used only where that makes no difference.
  const clear = labels.filter((label) => byName.every((when) => applies(when, { [name]: label })));
  // Half of the labels stay the known ones, however many the others are.
  const known = [...SECRET_NAMES, ...HARMLESS_NAMES];
  return [...clear, ...Array.from({ length: Math.ceil(clear.length / known.length) || 1 }, () => known).flat()];
}

/** Free text could mention a term by a reading that the spec leaves open, so it is used only where no label fits. */
function labelValues(labels: readonly string[], schema: Schema, usual: Arbitrary<unknown>): Arbitrary<unknown> {
  const fitting = (texts: readonly string[]): Arbitrary<unknown> => {
    const fit = texts.filter((text) => fitsText(schema, text));
    return fit.length > 0 ? fc.constantFrom(...fit) : usual;
  };
  return fc.oneof({ arbitrary: fitting(labels), weight: 2 }, fitting(PLAIN_LABELS));
}

export const PLAIN_LABELS: readonly string[] = ["Remark", "备注"];
