import type { Operation } from "../core/request.js";
import { DEFAULT_TIMEOUT_MS } from "../core/request.js";
import type { Prompt, PromptMessage } from "../definition/prompt.js";
import { plainResult } from "../guards/output.js";
import type { UriMatch } from "../policy/templates.js";
import { filledIn, placeholdersIn, resourceAt } from "../policy/templates.js";
import { accessOf } from "../records/access.js";
import type { Values } from "../schema/schema.js";
import { isValues, own } from "../schema/schema.js";
import type { OwnAction, Services } from "./action.js";
import type { OpenResource } from "./open-resource.js";
import { contentOf } from "./open-tool.js";

export interface OpenPrompt extends Prompt {
  /** Each resource in its result is still a URI. Reading that is a call of its own. */
  readonly operation: Operation<PromptMessage[]>;
  /** The resources that its `messages` name. */
  readonly embedded: readonly UriMatch<OpenResource>[];
}

export function openPrompt(prompt: Prompt, resources: readonly OpenResource[], services: Services): OpenPrompt {
  const { name, needs, input, messages = [], timeoutMs = DEFAULT_TIMEOUT_MS } = prompt;
  const action = prompt.handler as OwnAction | undefined;
  const embedded = messages.flatMap((each) => ("resource" in each && resourceAt(resources, each.resource)) || []);
  const ofResources = embedded.flatMap(({ resource: { needs, operation }, variables: { type = "" } }) =>
    [needs, operation.needs ?? [], own(operation.needsByType, type) ?? []].flat(),
  );
  const operation: OpenPrompt["operation"] = {
    name: `prompt:${name}`,
    // A prompt may be only for those who can write, but it writes nothing itself.
    needs: needs.filter((cell) => cell.startsWith("read:")),
    alsoNeeds: [...new Set([...needs, ...ofResources])],
    input,
    direction: "in",
    timeoutMs,
    run: async (args, call) =>
      action
        ? action.run(args, Object.assign(accessOf(services.recordStore, call), { call, services }))
        : messages.flatMap((message) => withArguments(message, args)),
    present: (returned) => checkedMessages(plainResult(returned, services.scrub)),
  };
  return { ...prompt, operation, embedded };
}

/** An argument that was left out is no text, and a resource whose URI needs it is left out too. */
function withArguments(message: PromptMessage, args: Values): PromptMessage[] {
  const textOf = (name: string): string => {
    const value = own(args, name) ?? "";
    return typeof value === "object" ? JSON.stringify(value) : String(value);
  };
  if ("text" in message) return [{ ...message, text: filledIn(message.text, textOf) }];
  if (!("resource" in message)) return [message];
  if (placeholdersIn(message.resource).some((name) => (own(args, name) ?? undefined) === undefined)) return [];
  return [{ ...message, resource: filledIn(message.resource, (name) => encodeURIComponent(textOf(name))) }];
}

function checkedMessages(result: unknown): PromptMessage[] {
  const wrong = (): Error =>
    new Error("a prompt's handler must return a list of messages, each with text, resource or content");
  if (!Array.isArray(result)) throw wrong();
  return result.map((message): PromptMessage => {
    const { role = "user", text, resource, content } = isValues(message) ? message : ({} as Values);
    if (role !== "user" && role !== "assistant") throw wrong();
    if (typeof text === "string") return { role, text };
    if (typeof resource === "string") return { role, resource };
    const [block] = isValues(content) ? contentOf([content]).content : [];
    if (!block) throw wrong();
    return { role, content: block };
  });
}
