import { type Field, type FieldSet, isScalarType } from "../language/field.js";

/** The fields that a keyword is for, in words and as a test. */
export type Placement = readonly [belongs: string, applies: (field: Field, set: FieldSet) => boolean];

export const TEXT: Placement = ["text, or a list of text", ({ typeName }) => typeName === "string"];
export const NUMBERS: Placement = [
  "numbers; text has minLength and maxLength",
  ({ typeName }) => typeName === "integer" || typeName === "number" || typeName === "decimal",
];
export const SCALARS: Placement = ["text, numbers and booleans", ({ typeName }) => isScalarType(typeName)];
export const SINGLE: Placement = [
  "a single text, number or boolean",
  ({ typeName, lists }) => isScalarType(typeName) && lists === 0,
];
export const LISTS: Placement = ["lists", ({ lists }) => lists > 0];
export const OBJECTS: Placement = ["the types object and object[]", ({ typeName }) => typeName === "object"];
export const MAPS: Placement = [
  "an object without fields",
  ({ typeName, spec }) => typeName === "object" && !spec.fields,
];
export const UNIONS: Placement = ["the types any and any[]", ({ typeName }) => typeName === "any"];
export const SEARCHABLE: Placement = [
  "text, and objects with fields that hold text",
  ({ typeName, inner }) => typeName === "string" || inner !== undefined,
];
export const MASKABLE: Placement = [
  "text or, without a condition, numbers and booleans; in an object, mark the fields inside",
  ({ typeName, spec }) => typeName === "string" || (isScalarType(typeName) && spec.secret === true),
];
export const NAMED: Placement = ["a field with a name", (_, { place }) => place !== "member"];
export const COLUMNS: Placement = ["a record's own fields", (_, { place }) => place === "record"];
export const STORED: Placement = [
  "the fields of records and types, which are cleaned as they are stored",
  (_, { place }) => place === "record" || place === "type",
];
export const CHOICES: Placement = [
  "the values of an enum or a boolean; the field's own name has label",
  ({ typeName, spec }) => spec.enum !== undefined || typeName === "boolean",
];
export const SHOWN: Placement = [
  "the fields of records and types, and claims, which the console shows",
  (field, set) => STORED[1](field, set) || set.place === "claims",
];
export const ONE_SPELLING: Placement = [
  "values that have one spelling, which a decimal has not",
  ({ typeName }) => typeName !== "decimal",
];
export const ENUMS: Placement = ["a field with enum", ({ spec }) => spec.enum !== undefined];
export const REFERENCES: Placement = ["a field with references", ({ spec }) => spec.references !== undefined];

export const IDS: Placement = [
  "text or integers, or a list of them",
  ({ typeName }) => typeName === "string" || typeName === "integer",
];
export const ARGUMENTS: Placement = [
  "the arguments of a request tool",
  (_, { place }) => place === "input" || place === "type",
];
