import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Callers } from "../access/callers.js";
import type { OpenPrompt } from "../actions/open-prompt.js";
import type { OpenResource } from "../actions/open-resource.js";
import type { Log } from "../base/log.js";
import { ToolError } from "../base/tool-error.js";
import type { Caller } from "../core/caller.js";
import type { Pipeline } from "../core/pipeline.js";
import { BadState, CannotAsk, Question } from "../core/question.js";
import { type Line, type Operation, type Outcome, plainOperation } from "../core/request.js";
import type { ListedTool } from "../definition/catalogue.js";
import type { ServerDefinition } from "../definition/server.js";
import { decide } from "../policy/decide.js";
import type { RecordStore } from "../records/access.js";
import type { Values } from "../schema/schema.js";
import { failure, type ToolReply } from "./content.js";
import { inputRequired } from "./elicitation.js";
import { errorOf } from "./refusals.js";
import { innerCall } from "./search/listed.js";

/** What a transport needs of a running server. */
export interface Served {
  readonly server: ServerDefinition;
  readonly callers: Callers;
  readonly pipeline: Pipeline;
  readonly tools: ReadonlyMap<string, Operation<CallToolResult>>;
  readonly resources: readonly OpenResource[];
  readonly prompts: readonly OpenPrompt[];
  readonly recordStore: RecordStore;
  readonly log: Log;
}

type Tools = Pick<Served, "server" | "pipeline" | "tools">;

/** An unknown tool is refused and audited like any other mistake. */
export function toolNamed({ tools }: Pick<Served, "tools">, name: string): Operation<CallToolResult> {
  return (
    tools.get(name) ??
    plainOperation(name, [], () => Promise.reject(new ToolError("not_found", "There is no such tool.")))
  );
}

export async function callTool(
  served: Tools,
  caller: Outcome<Caller>,
  called: string,
  sent: Values,
  line?: Line,
): Promise<ToolReply> {
  if (caller instanceof ToolError) return failure(caller);
  const [name, args] = innerCall(served.server.catalogue, called, sent);
  const outcome = await served.pipeline.call(caller, toolNamed(served, name), args, line);
  if (outcome instanceof Question) return inputRequired(outcome);
  if (!(outcome instanceof ToolError)) return outcome;
  if (!served.tools.has(name)) return undefined;
  const isOfProtocol = outcome instanceof BadState || outcome instanceof CannotAsk;
  return isOfProtocol ? { ...failure(outcome), statelessError: errorOf(outcome).error } : failure(outcome);
}

export async function callableTools({ server, pipeline, tools }: Served, caller: Caller): Promise<ListedTool[]> {
  const grants = await pipeline.grantsOf(caller);
  return server.catalogue.tools.filter(({ name }) => {
    const tool = tools.get(name);
    return tool && !decide(server.policy, tool, undefined, grants);
  });
}
