import type { Label } from "../schema/label.js";
import type { Schema } from "../schema/schema.js";
import type { Rule } from "./rule.js";
import type { Setting } from "./source.js";

export type Verb = "read" | "create" | "update" | "delete";

/** One square of the matrix, such as `read:ticket`. */
export type Cell = `${Verb}:${string}`;

export interface Needs {
  /** A call needs every one of these. */
  readonly needs?: readonly Cell[];
  /** For a tool over several records: the cell that each value of its `type` argument needs. */
  readonly needsByType?: Readonly<Record<string, Cell>>;
}

export interface Rate {
  readonly calls: number;
  readonly perMs: number;
}

/** How the tokens of a company's own OAuth provider are read. Each claim of theirs is a name that may have dots. */
export interface OAuthPolicy {
  readonly issuer: Setting;
  /** By default, the endpoint's public URL. */
  readonly audience?: Setting;
  readonly account: string;
  /** The first entry that the claim holds gives the role. */
  readonly roles?: { readonly claim: string; readonly map: readonly (readonly [held: string, role: string])[] };
  /** Their claim for each of ours. */
  readonly claims?: Readonly<Record<string, string>>;
  /** Without these, a token has all of its role's cells. */
  readonly scopes?: Readonly<Record<string, readonly Cell[]>>;
}

export interface Policy {
  readonly resources: readonly string[];
  readonly roles: Readonly<Record<string, readonly Cell[]>>;
  readonly roleLabels?: Readonly<Record<string, Label>>;
  readonly defaultRole?: string;
  readonly switches: Readonly<
    Record<string, { readonly guards: readonly Cell[]; readonly default: boolean; readonly label?: Label }>
  >;
  /** An object with a field for each thing that may be known of a caller. */
  readonly claims?: Schema;
  readonly rules?: readonly Rule[];
  readonly oauth?: OAuthPolicy;
  readonly rateLimit: Rate;
  readonly tokens: {
    readonly prefix: string;
    readonly lifetimesDays: readonly number[];
    readonly perAccount: number;
    readonly creations: Rate;
  };
}

export const VERBS: readonly Verb[] = ["read", "create", "update", "delete"];

export function allCells(policy: Policy): Cell[] {
  return policy.resources.flatMap((resource) => VERBS.map((verb): Cell => `${verb}:${resource}`));
}
