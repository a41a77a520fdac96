import type { Cell, OAuthPolicy } from "../definition/policy.js";
import { own } from "../schema/schema.js";

type Scopes = NonNullable<OAuthPolicy["scopes"]>;

/** A few narrow scopes that cover these cells, or nothing if some cell is in no scope. */
export function scopesFor(scopes: Scopes, needs: readonly Cell[]): string[] | undefined {
  const narrowestFirst = Object.entries(scopes).sort(([, a], [, b]) => a.length - b.length);
  const chosen = new Set<string>();
  for (const cell of needs) {
    const [name] = narrowestFirst.find(([, cells]) => cells.includes(cell)) ?? [];
    if (name === undefined) return undefined;
    chosen.add(name);
  }
  // A scope that was chosen for one cell may make another needless.
  for (const name of chosen) {
    const others = coveredBy(
      scopes,
      [...chosen].filter((other) => other !== name),
    );
    if (needs.every((cell) => others.has(cell))) chosen.delete(name);
  }
  return [...chosen];
}

export function coveredBy(scopes: Scopes, held: readonly string[]): Set<Cell> {
  return new Set(held.flatMap((name) => own(scopes, name) ?? []));
}
