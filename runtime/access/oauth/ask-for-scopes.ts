import { ToolError } from "../../base/tool-error.js";
import type { Caller } from "../../core/caller.js";
import type { Call } from "../../core/request.js";
import type { Stages } from "../../core/stages.js";
import type { Policy } from "../../definition/policy.js";
import { decide, openWays, waysOf } from "../../policy/decide.js";
import { cellsOf } from "../../policy/roles.js";
import { scopesFor } from "../../policy/scopes.js";
import type { Challenge } from "./challenge.js";

/** One whose token's scopes may leave it less than its role has. */
export interface ScopedCaller extends Caller {
  readonly challenge?: Challenge;
}

/** The stages, where a call that only its token's scopes stand in the way of is told which to ask for. */
export function askingForScopes(stages: Stages): Stages {
  const authorize: Stages["authorize"] = (call, ports) => {
    const { challenge } = call.caller as ScopedCaller;
    const needed = challenge && neededScopes(call, ports.policy);
    if (!challenge || !needed) return stages.authorize(call, ports);
    challenge.needed = needed;
    throw new ToolError(
      "forbidden",
      `This token has insufficient_scope. Sign in again, and ask for ${needed.join(" ")}.`,
    );
  };
  return { ...stages, authorize };
}

function neededScopes({ operation, input, grants, caller }: Call, policy: Policy): string[] | undefined {
  if (!decide(policy, operation, input.type, grants)) return undefined;
  const open = openWays(policy, operation, { ...grants, cells: cellsOf(policy, caller.role) });
  const isNamed = waysOf(operation).some(({ type }) => type !== undefined && type === input.type);
  return open
    .filter(({ type }) => !isNamed || type === input.type)
    .map(({ needs }) => scopesFor(policy.oauth?.scopes ?? {}, needs))
    .find((scopes) => scopes !== undefined);
}
