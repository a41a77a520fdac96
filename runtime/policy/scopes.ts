import type { Cell, OAuthPolicy } from "../definition/policy.js";
import { own } from "../schema/schema.js";

type Scopes = NonNullable<OAuthPolicy["scopes"]>;

/** Scopes that are enough and of which none can be spared, the narrower by choice. Nothing if even all are too few. */
export function fewestScopes(scopes: Scopes, isEnough: (cells: ReadonlySet<Cell>) => boolean): string[] | undefined {
  let kept = Object.keys(scopes);
  if (!isEnough(coveredBy(scopes, kept))) return undefined;
  for (const [name] of Object.entries(scopes).sort(([, a], [, b]) => b.length - a.length)) {
    const others = kept.filter((other) => other !== name);
    if (isEnough(coveredBy(scopes, others))) kept = others;
  }
  return kept;
}

export function coveredBy(scopes: Scopes, held: readonly string[]): Set<Cell> {
  return new Set(held.flatMap((name) => own(scopes, name) ?? []));
}
