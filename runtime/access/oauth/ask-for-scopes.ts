import { ToolError } from "../../base/tool-error.js";
import type { Caller } from "../../core/caller.js";
import type { Ports } from "../../core/ports.js";
import type { Call } from "../../core/request.js";
import type { Stages } from "../../core/stages.js";
import { STAGES } from "../../core/stages.js";
import { cellsOf } from "../../policy/roles.js";
import { fewestScopes } from "../../policy/scopes.js";
import type { Challenge } from "./challenge.js";

/** One whose token's scopes may leave it less than its role has. */
export interface ScopedCaller extends Caller {
  readonly challenge?: Challenge;
}

/** The stages, where a call that only its token's scopes stand in the way of is told which to ask for. */
export function askingForScopes(stages: Stages): Stages {
  const authorize: Stages["authorize"] = (call, ports) => {
    try {
      return stages.authorize(call, ports);
    } catch (error) {
      const { challenge } = call.caller as ScopedCaller;
      const needed = challenge && neededScopes(call, ports);
      if (!challenge || !needed) throw error;
      challenge.needed = needed;
      throw new ToolError(
        "forbidden",
        `This token has insufficient_scope. Sign in again, and ask for ${needed.join(" ")}.`,
      );
    }
  };
  return { ...stages, authorize };
}

/** It asks the real guard, so it holds for whatever kind of operation that can decide on. */
function neededScopes(call: Call, ports: Ports): string[] | undefined {
  const ofRole = cellsOf(ports.policy, call.caller.role);
  return fewestScopes(ports.policy.oauth?.scopes ?? {}, (covered) => {
    const cells = new Set([...ofRole].filter((cell) => covered.has(cell)));
    try {
      STAGES.authorize({ ...call, grants: { ...call.grants, cells } }, ports);
      return true;
    } catch {
      return false;
    }
  });
}
