import type { Schema } from "../schema/schema.js";

/** Whether a secret field's value goes to the role that a result is masked for, which `revealingRole` gives. */
export function isRevealedTo({ revealTo }: Schema, role: string | undefined): boolean {
  return role !== undefined && revealTo?.includes(role) === true;
}
