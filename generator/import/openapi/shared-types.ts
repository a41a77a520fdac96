import { FIELD_NAME } from "../../language/building-blocks.js";
import { BUILT_IN_TYPES } from "../../language/field.js";
import type { FieldsSpec } from "../../language/field-spec.js";
import { NameBook, snakeName } from "../names.js";
import type { Referred } from "./read-document.js";
import type { Form, View } from "./schema-view.js";

/** Says that the field at `path` is not as the document has it. */
export type Lose = (path: string, what: string) => void;

const NAME_IN_TYPE = new RegExp(FIELD_NAME.pattern);

/** A type may also be a record's, so its fields have narrower names than a tool's. Any other is written out. */
export function asType(shared: View["shared"], { properties, required }: Form): View["shared"] {
  return [...properties.keys(), ...required].every((name) => NAME_IN_TYPE.test(name)) ? shared : undefined;
}

/** The document's shared schemas that tools use, as a spec's `types`. */
export class SharedTypes {
  readonly all = new Map<string, FieldsSpec>();
  readonly #book = new NameBook();
  readonly #names = { input: new Map<object, string>(), output: new Map<object, string>() };

  constructor() {
    for (const name of BUILT_IN_TYPES) this.#book.claim(name);
  }

  /** A schema has one type for each side, since only arguments keep its rules. `fields` is asked once. */
  nameOf({ name, target }: Required<Referred>, side: "input" | "output", fields: (name: string) => FieldsSpec): string {
    const known = this.#names[side].get(target);
    if (known !== undefined) return known;
    const suffix = side === "input" ? "_input" : "";
    // Of a name such as com.example.v1.Order, the end says most.
    const words = name.length > 34 ? (name.split(".").at(-1) ?? name) : name;
    const own = this.#book.claim(snakeName(words, "type", 40 - suffix.length) + suffix);
    this.#names[side].set(target, own);
    this.all.set(own, fields(own));
    return own;
  }
}
