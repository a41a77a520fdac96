import type { Cell, Rate } from "../../definition/policy.js";
import type { ServerDefinition } from "../../definition/server.js";
import type { Tool, VerbHandler } from "../../definition/tool.js";
import type { Tested } from "../tested.js";

export const LASTING_DAYS = 36_500;

/** What a trial changes about the server, and what it learns of a call's handler. */
export interface Controls {
  /** Gives a role other cells than the spec does. */
  recast?: { readonly role: string; readonly cells: readonly Cell[] };
  /** Without one there is as good as no limit. */
  rate?: Rate;
  timeoutMs?: number;
  /** Stands between a handler's result and the pipeline. */
  spoil?(result: unknown, signal: AbortSignal): unknown;
  /** Set once a handler has been entered. */
  handled?: { readonly input: unknown; returned?: unknown };
}

/**
 * The server with the kit's controls in it. Its jobs are left out, since they may reach real services, and so is
 * `identify`, since the kit signs in with tokens.
 */
export function standIn({ server, roles: tested }: Tested, controls: Controls): ServerDefinition {
  const { policy, extension } = server;
  const ample = { calls: 2 ** 30, perMs: policy.rateLimit.perMs };
  const roles = { ...Object.fromEntries(tested), ...policy.roles };
  return {
    ...server,
    policy: {
      ...policy,
      get roles() {
        return controls.recast ? { ...roles, [controls.recast.role]: controls.recast.cells } : roles;
      },
      get rateLimit() {
        return controls.rate ?? ample;
      },
      tokens: {
        ...policy.tokens,
        lifetimesDays: [...policy.tokens.lifetimesDays, LASTING_DAYS],
        perAccount: ample.calls,
        creations: { ...ample, perMs: 1 },
      },
    },
    tools: server.tools.map((tool) => watched(tool, controls)),
    extension: extension && { ...extension, jobs: [], identify: undefined },
  };
}

function watched(tool: Tool, controls: Controls): Tool {
  const handler: VerbHandler = async (input, call) => {
    const handled: Controls["handled"] = { input: structuredClone(input) };
    controls.handled = handled;
    handled.returned = await tool.handler(input, call);
    return controls.spoil ? controls.spoil(handled.returned, call.limit.signal) : handled.returned;
  };
  return {
    ...tool,
    get timeoutMs() {
      return controls.timeoutMs ?? tool.timeoutMs;
    },
    handler: Object.assign(handler, tool.handler),
  };
}
