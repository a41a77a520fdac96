import type { GetPromptResult } from "@modelcontextprotocol/server";
import type { ResourceContents } from "../actions/open-resource.js";
import { contentsOf } from "../actions/open-resource.js";
import { ToolError } from "../base/tool-error.js";
import type { Caller } from "../core/caller.js";
import { Cancellation } from "../core/cancellation.js";
import type { Line, Operation, Outcome } from "../core/request.js";
import { plainOperation } from "../core/request.js";
import type { ContentBlock } from "../definition/handler.js";
import type { PromptMessage } from "../definition/prompt.js";
import { resourceAt } from "../policy/templates.js";
import type { Values } from "../schema/schema.js";
import type { Served } from "./served.js";

/** What does not exist is refused and audited like any other mistake. */
export function missing(kind: "resource" | "prompt", name: string): Operation<never> {
  const message = kind === "resource" ? "There is no such resource." : "There is no such prompt.";
  return plainOperation(`${kind}:${name}`, [], () => Promise.reject(new ToolError("not_found", message)));
}

export async function readResource(
  { pipeline, resources }: Served,
  caller: Caller,
  uri: string,
  line: Line,
): Promise<Outcome<ResourceContents[]>> {
  const found = resourceAt(resources, uri);
  const args = found && decoded(found.variables);
  if (!found || !args) return pipeline.call(caller, missing("resource", ""), {}, line);
  const result = await pipeline.call(caller, found.resource.operation, args, line);
  return result instanceof ToolError ? result : contentsOf(found.resource, uri, result);
}

function decoded(variables: Readonly<Record<string, string>>): Values | undefined {
  try {
    return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, decodeURIComponent(value)]));
  } catch {
    return undefined;
  }
}

/** The prompt is one call, and each resource in it is another, under its own guards. Any refusal refuses the whole. */
export async function promptMessages(
  served: Served,
  caller: Caller,
  operation: Operation<PromptMessage[]>,
  args: Values,
  line: Line,
): Promise<Outcome<GetPromptResult["messages"]>> {
  const written = await served.pipeline.call(caller, operation, args, { ...line, cancellation: partOf(line) });
  if (written instanceof ToolError) return written;
  const messages: GetPromptResult["messages"] = [];
  for (const { role = "user", ...message } of written) {
    const add = (content: ContentBlock): number => messages.push({ role, content });
    if ("text" in message) add({ type: "text", text: message.text });
    else if ("content" in message) add(message.content);
    else {
      // A request has one state, and that is the prompt's, so its resources cannot ask.
      const contents = await readResource(served, caller, message.resource, { cancellation: partOf(line) });
      if (contents instanceof ToolError) return new ToolError(contents.code, contents.message);
      for (const resource of contents) add({ type: "resource", resource });
    }
  }
  return messages;
}

/** A cancellation is spent by one call, along with its time limit. */
function partOf({ cancellation }: Line): Cancellation {
  const part = new Cancellation();
  if (cancellation?.isCancelled) part.cancel();
  else cancellation?.signal.addEventListener("abort", () => part.cancel());
  return part;
}
