import type { Static } from "typebox/type";
import * as Type from "typebox/type";
import { count, either, type Form, flag, keys, NAME, named, oneOf, scalar, setOf, text } from "./building-blocks.js";
import { whenSpec } from "./condition-spec.js";

/** Those of ajv-formats that apply to text. */
const FORMATS = `date time date-time iso-time iso-date-time duration uri uri-reference uri-template url email hostname
  ipv4 ipv6 regex uuid json-pointer json-pointer-uri-fragment relative-json-pointer byte password binary`.split(/\s+/);

export const FIELD_NAME: Form = {
  pattern: "^[A-Za-z][A-Za-z0-9_-]{0,59}\\??$",
  patternErrorMessage: `${NAME.patternErrorMessage}, with ? after it if the field is optional`,
};

/** What is not a column can have any name that a service or an older server gave it. */
export const ANY_FIELD_NAME: Form = {
  pattern: "^(?!__proto__\\??$)[^\\s\\u0000-\\u001f\\u007f-\\u009f`|?]{1,64}\\??$",
  patternErrorMessage: "up to 64 characters without spaces, ` or |, with ? after it if the field is optional",
};

const TYPE = "string, integer, number, boolean, object, any or a name from types, with [] after it for a list.";

export const FIELD_KEYS = {
  type: text(`The field's type: ${TYPE} An enum, fields, values or anyOf implies it.`),
  description: text("Tells the model what the field holds."),
  enum: setOf("The only values allowed.", scalar("An allowed value."), 1),
  default: Type.Unknown({ description: "The value when none is given, which makes the field optional." }),
  examples: Type.Array(Type.Unknown(), { description: "Values to show the model." }),
  minLength: count("The fewest code points of text.", 0),
  maxLength: count("The most code points of text. Default: 100000.", 0),
  pattern: text("A regular expression that text must match, read with the u flag."),
  format: oneOf("A format that text must have.", FORMATS),
  minimum: Type.Number({ description: "The lowest number allowed." }),
  maximum: Type.Number({ description: "The highest number allowed." }),
  exclusiveMinimum: Type.Number({ description: "Every number allowed is higher than this." }),
  exclusiveMaximum: Type.Number({ description: "Every number allowed is lower than this." }),
  minItems: count("The fewest items of a list.", 0),
  maxItems: count("The most items of a list. Default: 1000.", 0),
  notBlank: flag("Refuses text that is empty or only white space."),
  summary: flag("Shows the field in lists. Other fields appear only in a read."),
  searchable: flag("Lets search cover the field. On a field of a named type, it covers all the text inside."),
  nullable: flag("In a result, the field is null when unset. Otherwise it is left out."),
  keepNull: flag("A handler gets null for this argument as it was sent. Otherwise null counts as leaving it out."),
  readOnly: flag("No tool sets the field. A hook may."),
  immutable: flag("The field is set on create, and absent from update."),
  references: text("The record whose id the field holds. An empty string clears it."),
  clip: count("Cuts text to this many code points on the way out, and marks the row as truncated.", 1),
  html: whenSpec("Cleans the text as HTML on every write"),
  secret: whenSpec("Returns the value as ****, and never searches, filters, sorts or logs it"),
  revealTo: setOf("The roles that get the secret's value in a read.", text("A role.")),
  renamedFrom: text("The field's former name, whose stored data it keeps.", NAME),
};

export interface FieldSpec extends Readonly<Partial<Static<Type.TObject<typeof FIELD_KEYS>>>> {
  readonly fields?: FieldsSpec;
  readonly values?: string | FieldSpec;
  readonly anyOf?: readonly (string | FieldSpec)[];
  /** Only a setting of the config has one. */
  readonly env?: string;
}

export type FieldsSpec = Readonly<Record<string, string | FieldSpec>>;

const FIELD = Type.Unsafe<string | FieldSpec>({ $ref: "#/definitions/field" });

export function fieldsSpec(description: string, minProperties: number, names = FIELD_NAME): Type.TUnsafe<FieldsSpec> {
  return named(description, names, FIELD, { minProperties, maxProperties: 500 });
}

/** A field may hold fields, so its schema stands apart where others can refer to it. */
export const DEFINITIONS: object = {
  field: either(
    `A map of keywords, or only a type: ${TYPE}`,
    Type.String(),
    keys("A field.", {
      ...FIELD_KEYS,
      fields: fieldsSpec("The fields of an object that needs no name under types.", 0, ANY_FIELD_NAME),
      values: Type.Unsafe({ description: "Makes an object a map: any keys, each with such a value.", allOf: [FIELD] }),
      anyOf: Type.Array(FIELD, { description: "The forms that the value may take.", minItems: 1, maxItems: 50 }),
    }),
  ),
};
