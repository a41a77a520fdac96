import type { Policy } from "../definition/policy.js";
import type { Grants, Obstacles } from "../policy/decide.js";
import { decide } from "../policy/decide.js";
import type { Operation } from "./request.js";

/** What stands in the way of an operation, or nothing if it is allowed. A call and a list both ask this. */
export function obstaclesTo(
  policy: Policy,
  operation: Pick<Operation, "needs" | "needsByType" | "alsoNeeds">,
  type: unknown,
  grants: Grants,
): Obstacles | undefined {
  const { alsoNeeds } = operation;
  return decide(policy, operation, type, grants) ?? (alsoNeeds && decide(policy, { needs: alsoNeeds }, type, grants));
}
