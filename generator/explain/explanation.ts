import type { Label } from "../../runtime/schema/label.js";

/** Something that holds, and the `file:line` that makes it so. */
export interface Reason {
  readonly text: string;
  readonly at: string;
}

export interface RoleDecision {
  readonly role: string;
  /** For a tool over several records, the one that this is about. */
  readonly type?: string;
  /** With every switch at its default. */
  readonly allowed: boolean;
  /** The cells that the role lacks. With none, the switches decide. */
  readonly lacks: readonly string[];
  readonly switches: readonly { readonly name: string; readonly default: boolean }[];
  readonly reasons: readonly Reason[];
}

export interface SeenField extends Reason {
  readonly field: string;
  /** What the console calls it, if the spec says. */
  readonly label?: Label;
  /** Of the roles that hold the call's cells: those that get the value, and those that may get `****`. */
  readonly shownTo: readonly string[];
  readonly maskedFor: readonly string[];
}

export interface Explanation {
  readonly tool: string;
  /** What it needs, and whose rows it reaches. */
  readonly rules: readonly Reason[];
  readonly callers: readonly RoleDecision[];
  readonly fields: readonly SeenField[];
}
