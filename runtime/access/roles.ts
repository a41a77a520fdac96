import type { Cell, Policy } from "../definition/policy.js";
import type { ServerDefinition } from "../definition/server.js";
import { own } from "../schema/schema.js";
import { allFields } from "../schema/walk.js";
import { ToolError } from "../tool-error.js";

/** A role that the spec no longer has holds nothing. */
export function cellsOf(policy: Policy, role: string | null): Set<Cell> {
  return new Set(role === null ? [] : own(policy.roles, role));
}

export function knownRole(policy: Policy, role: string): string {
  if (own(policy.roles, role)) return role;
  throw new ToolError(
    "invalid_arguments",
    `There is no role ${role}. The roles are: ${Object.keys(policy.roles).join(", ")}.`,
  );
}

/** Whether `role` holds no cell, and sees no secret, that `wider` does not. */
export function isWithin({ policy, records, tools }: ServerDefinition, role: string, wider: string): boolean {
  const held = cellsOf(policy, wider);
  const schemas = [...records.map(({ fields }) => fields), ...tools.flatMap(({ output }) => output ?? [])];
  return (
    [...cellsOf(policy, role)].every((cell) => held.has(cell)) &&
    schemas.flatMap(allFields).every(({ revealTo = [] }) => !revealTo.includes(role) || revealTo.includes(wider))
  );
}
