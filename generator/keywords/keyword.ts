import type { FuncKeywordDefinition } from "ajv";
import type { Static, TSchema } from "typebox/type";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Rename } from "../diff/renames.js";
import type { SchemaUse } from "../model/field-schema.js";
import type { Placement } from "./placements.js";

type Sentence = string | false | undefined;

/** The field whose schema is being built, with its other keywords as they were written. */
interface WrittenField {
  readonly name: string;
  readonly typeName: string | undefined;
  readonly spec: Omit<Schema, "type" | "anyOf" | "secret" | "html" | "label" | "labels" | "from"> & {
    readonly from?: string;
  };
  readonly use: SchemaUse;
}

/** All that the generator knows of one keyword of a field. */
export interface Keyword<Value = unknown> {
  /** A field must meet each of these to have it. */
  readonly allowed?: readonly Placement[];
  readonly inSettings?: boolean;
  /** A guard finds it by the field's name, so it is refused where a value has none. */
  readonly isGuard?: boolean;
  /** How `check` holds a default or an example to a rule that JSON Schema lacks. */
  readonly validation?: Omit<FuncKeywordDefinition, "keyword">;
  /** The types for which `import` copies it from another server's JSON Schema. */
  readonly imported?: readonly string[];

  /** Which schema carries it into the model and generated code, if not the field's own. `shape` builds the schemas. */
  readonly on?: "value" | "list" | "shape";
  /** A stored row keeps it on the way out. It keeps no rule, since the row may be older than that. */
  readonly onRows?: boolean;
  /** What the model holds, if that is not what was written. */
  carried?(written: Value | undefined, field: WrittenField): unknown;

  /** Whether an input schema states it, which takes every client to accept it. If not, `told` goes in the description. */
  isPortable?(value: Value, schema: Schema): boolean;
  told?(value: Value): Sentence;
  /** What clients get in place of the model's value. */
  restated?(schema: Schema): Value | undefined;
  /** The rule in a form that the mask passes, if it has one. */
  withMask?(value: Value): Value | undefined;
  /** Its note on the reference page. */
  noted?(value: Value, name: string): Sentence;

  /** For `diff`: whether it now refuses an argument that `was` took. */
  narrows?(value: Value, was: Schema, name: string): boolean;
  /** The same in words of its own, for a keyword that is more than a bound. */
  breaks?(was: Schema, now: Schema): Sentence;
  /** How the same call now means something else for a named argument. */
  changesCalls?(was: Schema, now: Schema, wasNeeded: boolean): Sentence;
  /** How a result may now surprise a client, and how a value has lost some protection. */
  surprises?(was: Schema, now: Schema): Sentence;
  exposes?(was: Schema, now: Schema, path: string): Sentence;
  renamed?(value: Value, renames: { readonly field: Rename; readonly record: Rename }): Value;
}

/** `schema` is what validates the keyword in a spec, and describes it to editors. */
export function keyword<S extends TSchema>(schema: S, entry?: NoInfer<Keyword<Static<S>>>): Keyword & { schema: S } {
  return { schema, ...entry } as Keyword & { schema: S };
}
