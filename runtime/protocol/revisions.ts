import type { Revision } from "../definition/catalogue.js";

/** Revisions up to 2025-11-25 begin with `initialize`. Later ones carry the version in each request. */
export type Era = "handshake" | "stateless";

/** The only revision that has batches, and the last in which HTTP requests need not name theirs. */
export const BATCHING_REVISION: Revision = "2025-03-26";

export function inEra(revisions: readonly Revision[], era: Era): Revision[] {
  return revisions.filter((revision) => revision >= "2026" === (era === "stateless"));
}

export function has(revisions: readonly Revision[], named: string | undefined): boolean {
  return revisions.some((revision) => revision === named);
}
