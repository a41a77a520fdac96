import { ToolError } from "../base/tool-error.js";
import type { Policy } from "../definition/policy.js";
import type { ServerDefinition } from "../definition/server.js";
import { hasRole, isWithin } from "../policy/roles.js";

export function knownRole(policy: Policy, role: string): string {
  if (hasRole(policy, role)) return role;
  const roles = Object.keys(policy.roles).join(", ");
  throw new ToolError("invalid_arguments", `There is no role ${role}. The roles are: ${roles}.`);
}

/** The roles that a token of an account with this role may have. */
export function rolesWithin({ policy, records, tools }: ServerDefinition, wider: string): string[] {
  const schemas = [...records.map(({ fields }) => fields), ...tools.flatMap(({ output }) => output ?? [])];
  return Object.keys(policy.roles).filter((role) => isWithin(policy, schemas, role, wider));
}
