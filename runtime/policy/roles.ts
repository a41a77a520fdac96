import { allCells, type Cell, type Policy } from "../definition/policy.js";
import { own, type Schema } from "../schema/schema.js";
import { allFields } from "../schema/walk.js";
import { binds } from "./rules.js";

const NO_CELLS: readonly Cell[] = [];
const sets = new WeakMap<readonly Cell[], ReadonlySet<Cell>>();

export function hasRole({ roles }: Pick<Policy, "roles">, role: unknown): role is string {
  return typeof role === "string" && own(roles, role) !== undefined;
}

/** A role that the spec no longer has holds nothing. */
export function cellsOf({ roles }: Pick<Policy, "roles">, role: string | null | undefined): ReadonlySet<Cell> {
  const cells = own(roles, role ?? "") ?? NO_CELLS;
  if (!sets.has(cells)) sets.set(cells, new Set(cells));
  return sets.get(cells) as ReadonlySet<Cell>;
}

/** The cells of a role, as the owner has since set and cleared them for one client. */
export function editedCells(policy: Policy, role: string | null, edits: Partial<Record<Cell, boolean>>): Set<Cell> {
  const ofRole = cellsOf(policy, role);
  return new Set(allCells(policy).filter((cell) => edits[cell] ?? ofRole.has(cell)));
}

/** Whether `role` holds no cell, sees no secret of `schemas` and escapes no rule that `wider` does not. */
export function isWithin(policy: Policy, schemas: readonly Schema[], role: string, wider: string): boolean {
  const held = cellsOf(policy, wider);
  return (
    [...cellsOf(policy, role)].every((cell) => held.has(cell)) &&
    (policy.rules ?? []).every((rule) => binds(rule, role) || !binds(rule, wider)) &&
    schemas.flatMap(allFields).every(({ revealTo = [] }) => !revealTo.includes(role) || revealTo.includes(wider))
  );
}
