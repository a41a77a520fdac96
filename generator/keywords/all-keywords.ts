import * as Type from "typebox/type";
import { decimalText, MASK } from "../../runtime/policy/terms.js";
import type { Scalar, Schema } from "../../runtime/schema/schema.js";
import { quoted } from "../diagnostics/wording.js";
import { listedValues } from "../diff/value-rules.js";
import {
  ANY_FIELD_NAME,
  count,
  FIELD,
  fieldsSpec,
  flag,
  NAME,
  oneOf,
  PROSE,
  scalar,
  setOf,
  text,
} from "../language/building-blocks.js";
import { whenSpec } from "../language/condition-spec.js";
import type { FieldSpec } from "../language/field-spec.js";
import { type LabelSpec, labelModel, labelSpec } from "../language/label-spec.js";
import { readOperand } from "../language/operand.js";
import { mapValues } from "../model/schema-tree.js";
import { without } from "../model/without.js";
import { lapse, renamedWhen, whenModel } from "./conditions.js";
import { type Keyword, keyword } from "./keyword.js";
import * as For from "./placements.js";

export const DEFAULT_MAX_LENGTH = 100_000;
/** With the three digits of its length, the key by which a decimal sorts must fit 64 characters. */
export const DECIMAL_LENGTH = 58;
export const TYPE =
  "string, integer, number, decimal, boolean, object, any or a name from types, with [] after it for a list.";

/** Those of ajv-formats that apply to text. */
const FORMATS = `date time date-time iso-time iso-date-time duration uri uri-reference uri-template url email hostname
  ipv4 ipv6 regex uuid json-pointer json-pointer-uri-fragment relative-json-pointer byte password binary`.split(/\s+/);

/** The formats that model providers take. One that they lack makes them refuse the whole list of tools. */
const PORTABLE_FORMATS = new Set("date time date-time duration email hostname ipv4 ipv6 uuid".split(" "));
const SHORT_FORMATS = new Set("date time date-time ipv4 ipv6 uuid".split(" "));

/** Lookaround, named groups, back-references and Unicode escapes, which providers' regex engines lack. */
const UNPORTABLE_PATTERN = /\(\?[=!<]|\\[pPu]\{|\\[1-9k]/;

const asWritten = (value: unknown, name: string): string => `${name} ${JSON.stringify(value)}`;

/** Whether one pattern takes all that another does cannot be told, so any change counts. */
const isChanged = (value: unknown, was: Schema, name: string): boolean => value !== was[name as keyof Schema];

/** YAML reads 12.5 as a number, and a decimal is text. */
export function asValue(written: unknown, field: { readonly typeName: string | undefined }): unknown {
  if (field.typeName !== "decimal") return written;
  if (Array.isArray(written)) return written.map((each) => asValue(each, field));
  return typeof written === "number" ? decimalText(written) : written;
}

const RULE = { on: "value", isPortable: () => true, noted: asWritten, narrows: isChanged } as const;
const TEXT_RULE = { ...RULE, allowed: [For.TEXT], inSettings: true, imported: ["string"] };
const NUMBER_RULE = {
  ...RULE,
  allowed: [For.NUMBERS],
  imported: ["integer", "number"],
  isPortable: (_: number, { type }: Schema) => type !== "string",
};
const LIST_RULE = { ...RULE, on: "list", allowed: [For.LISTS], imported: ["array"] } as const;
/** The tool's action has these, and not the argument's schema. */
const PLACING = { allowed: [For.ARGUMENTS], carried: () => undefined };
const CONDITIONAL = { isGuard: true, carried: whenModel, renamed: renamedWhen } as const;

/** Every keyword of a field. Messages and editors list them in this order. */
const TABLE = {
  type: keyword(text(`The field's type: ${TYPE} An enum, fields, values or anyOf implies it.`), {
    on: "shape",
    inSettings: true,
  }),
  description: keyword(text("Tells the model what the field holds."), { onRows: true, inSettings: true }),
  enum: keyword(setOf("The only values allowed.", scalar("An allowed value."), 1), {
    on: "value",
    onRows: true,
    allowed: [For.SCALARS, For.ONE_SPELLING],
    inSettings: true,
    // Some providers take an enum only of strings that are not empty.
    isPortable: (values, { type }) => type === "string" && !values.includes(""),
    told: (values) => `One of ${quoted(values)}.`,
    withMask: (values) => [...new Set([...values, MASK])],
    noted: (values) => `one of ${values.join(", ")}`,
    breaks(was, now) {
      const [before, after] = [listedValues(was), listedValues(now)];
      const dropped = after ? without(before, after) : [];
      if (after && !before) return `now takes only ${quoted(after)}`;
      return dropped.length > 0 && `no longer takes ${quoted(dropped)}`;
    },
    surprises(was, now) {
      const [before, after] = [listedValues(was), listedValues(now)];
      const added = before ? without(after, before) : [];
      if (before && !after) return `is no longer limited to ${quoted(before)}`;
      return added.length > 0 && `may now be ${quoted(added)}`;
    },
  }),
  default: keyword(Type.Unknown({ description: "The value when none is given, which makes the field optional." }), {
    allowed: [For.NAMED],
    inSettings: true,
    carried: asValue,
    noted: asWritten,
  }),
  examples: keyword(Type.Array(Type.Unknown(), { description: "Values to show the model." }), { carried: asValue }),
  minLength: keyword(count("The fewest code points of text.", 0), {
    ...TEXT_RULE,
    told: (least) => `At least ${least} characters.`,
    withMask: (least) => (least > MASK.length ? undefined : least),
    narrows: (least, { minLength = 0 }) => least > minLength,
  }),
  maxLength: keyword(count("The most code points of text. Default: 100000.", 0), {
    ...TEXT_RULE,
    carried: (most, { use, typeName, spec }) =>
      most ??
      (use === "incoming" && typeName === "string" && !spec.enum
        ? Math.max(DEFAULT_MAX_LENGTH, spec.minLength ?? 0)
        : use === "incoming" && typeName === "decimal"
          ? DECIMAL_LENGTH
          : undefined),
    restated: ({ maxLength, format = "" }) =>
      maxLength === DEFAULT_MAX_LENGTH && SHORT_FORMATS.has(format) ? undefined : maxLength,
    told: (most) => `At most ${most} characters.`,
    withMask: (most) => (most < MASK.length ? undefined : most),
    narrows: (most, { maxLength = Infinity }) => most < maxLength,
  }),
  pattern: keyword(text("A regular expression that text must match, read with the u flag."), {
    ...TEXT_RULE,
    isPortable: (pattern) => pattern !== "" && !UNPORTABLE_PATTERN.test(pattern.replaceAll("\\\\", "_")),
    told: (pattern) => pattern && `Must match /${pattern}/u.`,
  }),
  format: keyword(oneOf("A format that text must have.", FORMATS), {
    ...TEXT_RULE,
    carried: (format, { typeName }) => (typeName === "decimal" ? typeName : format),
    isPortable: (format) => PORTABLE_FORMATS.has(format),
    told: (format) => (format === "decimal" ? 'An exact number, as in "12.50".' : `Format: ${format}.`),
  }),
  minimum: keyword(Type.Number({ description: "The lowest number allowed." }), {
    ...NUMBER_RULE,
    inSettings: true,
    restated: ({ type, minimum, exclusiveMinimum: above }) =>
      above === undefined
        ? minimum
        : Math.max(minimum ?? -Infinity, type === "integer" ? Math.floor(above) + 1 : above),
    told: (least) => `At least ${least}.`,
    narrows: (least, was) => least > (was.minimum ?? -Infinity) && least > (was.exclusiveMinimum ?? -Infinity),
  }),
  maximum: keyword(Type.Number({ description: "The highest number allowed." }), {
    ...NUMBER_RULE,
    inSettings: true,
    restated: ({ type, maximum, exclusiveMaximum: below }) =>
      below === undefined ? maximum : Math.min(maximum ?? Infinity, type === "integer" ? Math.ceil(below) - 1 : below),
    told: (most) => `At most ${most}.`,
    narrows: (most, was) => most < (was.maximum ?? Infinity) && most < (was.exclusiveMaximum ?? Infinity),
  }),
  exclusiveMinimum: keyword(Type.Number({ description: "Every number allowed is higher than this." }), {
    ...NUMBER_RULE,
    // Some providers lack the exclusive bounds. For a whole number an inclusive one says the same.
    isPortable: () => false,
    restated: ({ type, exclusiveMinimum }) => (type === "integer" ? undefined : exclusiveMinimum),
    told: (above) => `More than ${above}.`,
    narrows: (above, was) => above >= (was.minimum ?? -Infinity) && above > (was.exclusiveMinimum ?? -Infinity),
  }),
  exclusiveMaximum: keyword(Type.Number({ description: "Every number allowed is lower than this." }), {
    ...NUMBER_RULE,
    isPortable: () => false,
    restated: ({ type, exclusiveMaximum }) => (type === "integer" ? undefined : exclusiveMaximum),
    told: (below) => `Less than ${below}.`,
    narrows: (below, was) => below <= (was.maximum ?? Infinity) && below < (was.exclusiveMaximum ?? Infinity),
  }),
  minItems: keyword(count("The fewest items of a list.", 0), {
    ...LIST_RULE,
    narrows: (least, { minItems = 0 }) => least > minItems,
  }),
  maxItems: keyword(count("The most items of a list. Default: 1000.", 0), {
    ...LIST_RULE,
    carried: (most, { use, spec }) => most ?? (use === "incoming" ? Math.max(1000, spec.minItems ?? 0) : undefined),
    narrows: (most, { maxItems = Infinity }) => most < maxItems,
  }),
  notBlank: keyword(flag("Refuses text that is empty or only white space."), {
    on: "value",
    allowed: [For.TEXT],
    validation: {
      type: "string",
      validate: (_: true, text: string) => text.trim() !== "",
      error: { message: "must not be blank" },
    },
    told: () => "Not blank.",
    withMask: () => true,
    noted: () => "not blank",
    narrows: isChanged,
  }),
  summary: keyword(flag("Shows the field in lists. Other fields appear only in a read."), { allowed: [For.NAMED] }),
  searchable: keyword(flag("Lets search cover the field. On a field of a named type, it covers all the text inside."), {
    allowed: [For.SEARCHABLE],
    isGuard: true,
  }),
  nullable: keyword(flag("In a result, the field is null when unset. Otherwise it is left out."), {
    onRows: true,
    // It is what puts null in the generated type.
    carried: (written, { spec }) => written || spec.keepNull || undefined,
    surprises: (was, now) => now.nullable && !was.nullable && "may now be null",
  }),
  keepNull: keyword(
    flag("A handler gets null for this argument as it was sent. Otherwise null counts as leaving it out."),
    {
      // Some providers take neither a list of types nor `nullable`.
      told: () => "May be null, which is not the same as leaving it out.",
      noted: () => "may be null",
      // Some clients send null for each argument that they leave out, so keeping it changes what their calls mean.
      changesCalls: (was, now, wasNeeded) =>
        was.keepNull
          ? !now.keepNull && "no longer hands null to the handler"
          : now.keepNull && !wasNeeded && "now hands null to the handler, where it counted as left out",
    },
  ),
  in: keyword(
    oneOf("Where an argument of a request goes, if not where the method puts it.", [
      "query",
      "header",
      "body",
      "whole-body",
    ]),
    PLACING,
  ),
  as: keyword(text("The name of a request's argument on the wire.", PROSE), PLACING),
  join: keyword(text("Sends a list as one text, with this between its items."), {
    ...PLACING,
    allowed: [For.ARGUMENTS, For.LISTS],
  }),
  segments: keyword(flag("An argument in a request's path keeps its slashes."), {
    ...PLACING,
    allowed: [For.ARGUMENTS, For.TEXT],
  }),
  readOnly: keyword(flag("No tool sets the field. A hook may."), {
    allowed: [For.COLUMNS],
    carried: (written, { spec }) => written || spec.from !== undefined || undefined,
  }),
  immutable: keyword(flag("The field is set on create, and absent from update."), { allowed: [For.COLUMNS] }),
  from: keyword(
    text("Sets the field at create, from $account or $claims.NAME. It is no argument, and never changes."),
    {
      allowed: [For.COLUMNS, For.SINGLE],
      carried: (written) => (written === undefined ? undefined : readOperand(written)),
    },
  ),
  column: keyword(text("The column of the record's table that holds the field. Default: the field's name.", PROSE), {
    allowed: [For.COLUMNS],
    exposes: (was, now, path) => was.column !== now.column && `${path} is now read from another column.`,
  }),
  references: keyword(text("The record whose id the field holds. An empty string clears it."), {
    allowed: [For.IDS, For.COLUMNS],
    isGuard: true,
    narrows: isChanged,
    renamed: (name, { record }) => record(name),
  }),
  onDelete: keyword(
    oneOf("What becomes of the row when the one that it refers to is deleted.", ["restrict", "clear", "cascade"]),
    {
      allowed: [For.COLUMNS, For.REFERENCES],
      noted: (deed) => `on delete: ${deed}`,
    },
  ),
  unique: keyword(flag("No two live rows have the same value. In an owned record, no two of one account."), {
    allowed: [For.COLUMNS, For.SINGLE],
    // The record's model has it, beside the record's own sets of fields.
    carried: () => undefined,
  }),
  clip: keyword(count("Cuts text to this many code points on the way out, and marks the row as truncated.", 1), {
    onRows: true,
    allowed: [For.TEXT],
    isGuard: true,
    noted: asWritten,
    surprises: (was, now) => (now.clip ?? Infinity) < (was.clip ?? Infinity) && `is now clipped at ${now.clip}`,
  }),
  html: keyword(whenSpec("Cleans the text as HTML on every write"), {
    ...CONDITIONAL,
    allowed: [For.TEXT, For.STORED],
    exposes: (was, now, path) => lapse(was.html, now.html, (rows) => `${path} is no longer cleaned as html${rows}.`),
  }),
  secret: keyword(whenSpec("Returns the value as ****, and never searches, filters, sorts or logs it"), {
    ...CONDITIONAL,
    onRows: true,
    allowed: [For.MASKABLE],
    noted: (when) => (when === true ? "secret" : "may be secret"),
    surprises: (was, now) =>
      lapse(now.secret, was.secret, (rows) => `is now masked${rows}`) ??
      (now.secret && onlyFor(was, now, "is now masked for")),
    exposes: (was, now, path) =>
      lapse(was.secret, now.secret, (rows) => `${path} is no longer secret${rows}, and so is unmasked.`),
  }),
  revealTo: keyword(setOf("The roles that get the secret's value in a read.", text("A role.")), {
    onRows: true,
    exposes: (was, now, path) =>
      was.secret && now.secret && onlyFor(now, was, `The secret ${path} is now revealed to`, "."),
  }),
  renamedFrom: keyword(text("The field's former name, whose stored data it keeps.", NAME), { allowed: [For.COLUMNS] }),
  renamedValues: keyword(
    Type.Unsafe<Readonly<Record<string, Scalar>>>({
      type: "object",
      description: "The enum's former values, each with the one that stored rows get in its place.",
      additionalProperties: scalar("A value of the enum."),
    }),
    { allowed: [For.ENUMS, For.STORED] },
  ),
  label: keyword(labelSpec("the field"), { allowed: [For.NAMED, For.SHOWN], carried: labelModel }),
  labels: keyword(
    Type.Unsafe<Readonly<Record<string, LabelSpec>>>({
      type: "object",
      description: "What the console calls the enum's values, as in labels: { open: { en: Open, zh: 处理中 } }.",
      additionalProperties: labelSpec("the value"),
    }),
    {
      allowed: [For.CHOICES, For.SHOWN],
      carried: (written) => written && mapValues(written, (label) => labelModel(label) ?? {}),
    },
  ),
  fields: keyword(fieldsSpec("The fields of an object that needs no name under types.", 0, ANY_FIELD_NAME), {
    on: "shape",
    allowed: [For.OBJECTS],
  }),
  values: keyword(
    Type.Unsafe<string | FieldSpec>({
      description: "Makes an object a map: any keys, each with such a value.",
      allOf: [FIELD],
    }),
    { on: "shape", allowed: [For.MAPS] },
  ),
  anyOf: keyword(Type.Array(FIELD, { description: "The forms that the value may take.", minItems: 1, maxItems: 50 }), {
    on: "shape",
    allowed: [For.UNIONS],
  }),
};

export type WrittenKeywords = { readonly [K in keyof typeof TABLE]?: Type.Static<(typeof TABLE)[K]["schema"]> };
type NamedKeyword = Keyword & { readonly name: keyof typeof TABLE; readonly schema: Type.TSchema };

export const KEYWORDS = Object.entries(TABLE).map(([name, entry]) => ({ name, ...entry })) as readonly NamedKeyword[];

/** Some output has an order of its own. A new keyword need not be named there, and comes last. */
export function ledBy(...first: (keyof typeof TABLE)[]): readonly NamedKeyword[] {
  return [...new Set([...first.flatMap((each) => KEYWORDS.filter(({ name }) => name === each)), ...KEYWORDS])];
}

/** The keywords that a schema has, each with its value. */
export function keywordsIn(schema: Schema, among = KEYWORDS): (readonly [NamedKeyword, unknown])[] {
  return among
    .map((each) => [each, schema[each.name as keyof Schema]] as const)
    .filter(([, value]) => value !== undefined);
}

/** Names the roles to which only `these` reveal a secret, if there are any. */
function onlyFor(these: Schema, those: Schema, before: string, after = ""): string | undefined {
  const roles = without(these.revealTo, those.revealTo);
  return roles.length > 0 ? `${before} ${roles.join(", ")}${after}` : undefined;
}
