import type { Filter } from "./filter.js";
import type { Cell, Verb } from "./policy.js";

/** What the conformance suite works its expectations out from, in the spec's own terms. The runtime never reads it. */
export interface Outline {
  readonly roles: Readonly<Record<string, Partial<Record<Verb, readonly string[]>>>>;
  /** The cells that each switch guards. */
  readonly switches: Readonly<Record<string, readonly Cell[]>>;
  readonly tools: Readonly<Record<string, ToolOutline>>;
}

export interface ToolOutline {
  readonly verb: Verb | "list" | "search" | "handler";
  /** One record, or a list of them for a tool that has a `type` argument. */
  readonly of?: string | readonly string[];
  readonly needs?: readonly Cell[];
  readonly window?: string;
  readonly order?: string;
  readonly filters?: Readonly<Record<string, Filter>>;
}
