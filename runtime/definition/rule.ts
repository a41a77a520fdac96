import type { CallerValue } from "../schema/keywords.js";
import type { Scalar } from "../schema/schema.js";
import type { Cell } from "./policy.js";

export type Operand = Scalar | CallerValue;

/** One key of a rule's test. A value that must equal one operand is `in` that one. */
export interface RuleEntry {
  /** A field, or an argument with dots into objects. */
  readonly key: string;
  readonly operator: "in" | "notIn" | "atLeast" | "atMost";
  /** A claim that is a list stands for its items. */
  readonly operands: readonly Operand[];
}

/** It holds where every entry of one of its lists does. */
export type RuleTest = readonly (readonly RuleEntry[])[];

/** It narrows what the matrix allows, and has either `rows` or `arguments`. */
export interface Rule {
  readonly name: string;
  readonly cells?: readonly Cell[];
  readonly tools?: readonly string[];
  /** The roles that it leaves alone. */
  readonly except?: readonly string[];
  readonly rows?: RuleTest;
  readonly arguments?: RuleTest;
  readonly message?: string;
}
