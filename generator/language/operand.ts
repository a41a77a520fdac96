import type { Operand } from "../../runtime/definition/rule.js";
import type { Scalar } from "../../runtime/schema/schema.js";

const CLAIM = "$claims.";

/** Nothing for a `$word` that means nothing. */
export function readOperand(written: Scalar): Operand | undefined {
  if (typeof written !== "string" || !written.startsWith("$")) return written;
  if (written.startsWith("$$")) return written.slice(1);
  if (written === "$account") return { account: true };
  return written.startsWith(CLAIM) ? { claim: written.slice(CLAIM.length) } : undefined;
}

/** For people. Text is in quotes, so that none passes for a claim or a number. */
export function operandText(operand: Operand): string {
  if (typeof operand !== "object") return JSON.stringify(operand);
  return "claim" in operand ? CLAIM + operand.claim : "$account";
}
