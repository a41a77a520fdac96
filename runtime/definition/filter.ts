import type { Scalar } from "../schema/schema.js";

/** What one argument of a `list` tool selects. */
export type Filter =
  | { readonly equals: string }
  | { readonly in: string }
  | { readonly atLeast: string }
  | { readonly atMost: string }
  | { readonly matches: true }
  | { readonly choices: Readonly<Record<string, Readonly<Record<string, Scalar>>>> };
