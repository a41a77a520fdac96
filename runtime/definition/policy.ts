export type Verb = "read" | "create" | "update" | "delete";

/** One square of the matrix, such as `read:ticket`. */
export type Cell = `${Verb}:${string}`;

export interface Rate {
  readonly calls: number;
  readonly perMs: number;
}

export interface Policy {
  readonly resources: readonly string[];
  readonly roles: Readonly<Record<string, readonly Cell[]>>;
  readonly defaultRole?: string;
  readonly switches: Readonly<Record<string, { readonly guards: readonly Cell[]; readonly default: boolean }>>;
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
