import { handler } from "../../actions/handler.js";
import type { Operation } from "../../core/request.js";
import type { Stages } from "../../core/stages.js";
import type { HandlerContext } from "../../definition/handler.js";
import type { Identify } from "../../definition/identify.js";
import type { Cell, Rate } from "../../definition/policy.js";
import type { ServerDefinition } from "../../definition/server.js";
import type { Action } from "../../definition/tool.js";
import type { Values } from "../../schema/schema.js";
import type { FakeService } from "./fake-service.js";

export const LASTING_DAYS = 36_500;

/** What a trial changes about the server, and what it learns of a call's handler. */
export interface Controls {
  /** Gives a role other cells than the spec does. */
  recast?: { readonly role: string; readonly cells: readonly Cell[] };
  /** Each of these stages runs only in the trials that are about it, so that all others reach the guards behind it. */
  enforced?: "checkArguments" | "confirm";
  /** Without one there is as good as no limit. */
  rate?: Rate;
  timeoutMs?: number;
  /** Stands between a handler's result and the pipeline. */
  spoil?(result: unknown, signal: AbortSignal): unknown;
  /** The code that a spoiled call should end with. Any other outright failure is a crash. */
  code?: string;
  /** Each takes the place of the server's own. Without `identify`, the suite signs in with tokens. */
  handler?(input: unknown, context: HandlerContext<Values>): unknown;
  identify?: Identify;
  /** Set once a handler has been entered. */
  handled?: { readonly input: unknown; returned?: unknown };
}

/** The server with the suite's controls in it. Its jobs are left out, since they may reach real services. */
export function standIn(server: ServerDefinition, controls: Controls): ServerDefinition {
  const { policy, extension } = server;
  const ample = { calls: 2 ** 30, perMs: policy.rateLimit.perMs };
  const roles = Object.keys(policy.roles).length > 0 ? policy.roles : { anyone: [] };
  const replaceable = (own: Action): Action => ({
    ...own,
    run: (input, call) => (controls.handler ? handler(controls.handler) : own).run(input, call),
  });
  return {
    ...server,
    tools: server.tools.map((tool) => ({ ...tool, handler: replaceable(tool.handler) })),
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
    extension: Object.defineProperty({ ...extension, jobs: [] }, "identify", { get: () => controls.identify }),
  };
}

/** The stages, with the suite between the last of those that refuse a call and its handler. */
export function watched(stages: Stages, controls: Controls, service: FakeService): Stages {
  const limitTime: Stages["limitTime"] = (call, ports) => {
    const { operation } = call;
    const run: Operation["run"] = async (input) => {
      const handled: Controls["handled"] = { input: structuredClone(input) };
      controls.handled = handled;
      handled.returned = await service.during(operation.name, () => operation.run(input, call));
      return controls.spoil ? controls.spoil(handled.returned, call.cancellation.signal) : handled.returned;
    };
    const timeoutMs = controls.timeoutMs ?? operation.timeoutMs;
    return stages.limitTime(Object.assign(call, { operation: { ...operation, timeoutMs, run } }), ports);
  };
  const ifEnforced =
    (name: NonNullable<Controls["enforced"]>): Stages["run"] =>
    (call, ports) =>
      controls.enforced === name && stages[name](call, ports);
  return { ...stages, limitTime, checkArguments: ifEnforced("checkArguments"), confirm: ifEnforced("confirm") };
}
