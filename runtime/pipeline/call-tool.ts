import type { CallToolResult } from "@modelcontextprotocol/server";
import { validate as isUuid } from "uuid";
import type { CompleteEntry } from "../audit/audit-log.js";
import type { Tool } from "../definition/tool.js";
import { grantsOf } from "../guards/authorize.js";
import { secretsIn } from "../guards/mask.js";
import { resultJson } from "../guards/result-json.js";
import { limitOf } from "../guards/time-limit.js";
import { directionOf } from "../guards/validate.js";
import type { Host } from "../host/host.js";
import type { Trace } from "../records/access.js";
import { own, type Values } from "../schema/schema.js";
import { scrubValue } from "../services/scrubber.js";
import { assertFits } from "../store/fit.js";
import { Work } from "../store/work.js";
import { ToolError } from "../tool-error.js";
import type { Call, Caller } from "./call.js";
import { refuse } from "./refuse.js";
import { failure, success } from "./reply.js";

/** What an external tool's entry says until it is completed, and so what a crash leaves behind. */
const UNFINISHED = { outcome: "failed", reason: "unfinished: The call began, and has not been seen to end." } as const;

/**
 * The path of every call on every transport. It never throws. An unknown tool is audited and gives no result, since
 * the protocol has an error of its own for that.
 */
export async function callTool(
  host: Host,
  caller: Caller,
  name: string,
  args: Values,
  cancelled?: AbortSignal,
): Promise<CallToolResult | undefined> {
  const { guards } = host;
  const tool = host.tools.get(name);
  const trace: Trace = { target: tool ? namedTarget(tool, args) : "", sentSecrets: [], storedSecrets: [] };
  const attempt = { caller: caller.name, account: caller.account, tool: name };
  const work = new Work(host.store, tool && limitOf(tool));
  let complete: CompleteEntry | undefined;
  try {
    if (!tool) throw new ToolError("not_found", "There is no such tool.");
    const [grants] = await Promise.all([grantsOf(host, caller), assertFits(host)]);
    guards.authorize(tool, args, grants);
    const input = guards.repairInput(
      tool.input,
      guards.dropIgnored(tool.input, args, host.server.catalogue.ignoredArguments),
      directionOf(tool),
    );
    guards.validateInput(tool, input);
    trace.sentSecrets.push(...secretsIn(tool.input, input));
    if (tool.external) {
      complete = await guards.beginAudit(host, shareOf(tool), { ...attempt, target: trace.target, ...UNFINISHED });
    }

    const result = await guards.limitTime(tool, cancelled, async (limit) => {
      const call: Call = { host, account: caller.account, work, trace, caller, tool, grants, limit };
      const returned = await tool.handler(input, call);
      await work.settle();
      return returned;
    });
    const reply = replyOf(host, caller, tool, result);

    const end = { target: trace.target, outcome: "ok", reason: "" } as const;
    if (complete) await complete(end);
    else {
      await work.commit(async (transaction) => {
        if (transaction) await assertFits(host, transaction);
        await guards.audit(host, transaction ?? "reads", Object.assign(end, attempt));
      });
    }
    return reply;
  } catch (error) {
    const refusal = await work.abandon().then(
      () => refuse(host, complete ?? "refusals", attempt, error, trace),
      (worse) => refuse(host, complete ?? "refusals", attempt, worse, trace),
    );
    return tool && failure(refusal);
  }
}

/** With no need to go by, a tool may change anything at its service. */
function shareOf({ needs = [] }: Tool): "reads" | "writes" {
  return needs.length > 0 && needs.every((cell) => cell.startsWith("read:")) ? "reads" : "writes";
}

function replyOf(
  { guards, config: { scrub } }: Host,
  caller: Caller,
  { output }: Tool,
  result: unknown,
): CallToolResult {
  const scrubbed = <T>(value: T): T => (scrub ? (scrubValue(value, scrub) as T) : value);
  if (!output) return guards.validateContent(JSON.parse(resultJson(scrubbed(result))));
  const declared = guards.dropUndeclared(output, result);
  // Clipping comes after scrubbing, or it could leave the first half of a secret.
  const shown = guards.clip(output, scrubbed(guards.mask(output, declared, caller.role)));
  guards.validateOutput(output, shown);
  return success(shown, resultJson(shown));
}

/** What the arguments say is aimed at. A record's title replaces it once the row is found. */
function namedTarget(tool: Tool, args: Values): string {
  if (tool.target === undefined) return typeof args.id === "string" && isUuid(args.id) ? args.id : "";
  const value = own(args, tool.target);
  return typeof value === "object" || value === undefined ? "" : String(value);
}
