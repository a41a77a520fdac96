import type { Resource } from "../../runtime/definition/resource.js";
import { waysOf } from "../../runtime/policy/decide.js";
import type { UriMatch } from "../../runtime/policy/templates.js";
import { resourceAt } from "../../runtime/policy/templates.js";
import type { Schema } from "../../runtime/schema/schema.js";
import type { Model, PromptModel, ToolModel } from "./model.js";

/** A resource or a prompt in the form of a tool, so that whatever says who may call a tool can say it of these. */
export interface AsTool {
  /** Such as `resource ticket`. */
  readonly label: string;
  readonly path: readonly [section: "resources" | "prompts", name: string];
  /** It has every cell that a caller must hold. For a resource over a tool, it is otherwise that tool. */
  readonly tool: ToolModel;
}

const NO_INPUT: Schema = { type: "object", properties: {} };
const HANDLER = { verb: "handler" } as const;

export function resourceAsTool({ name, needs, tool: named }: Resource, { tools }: Model): AsTool {
  const label = `resource ${name}`;
  const tool: ToolModel = tools.find((each) => each.name === named) ?? {
    name: label,
    input: NO_INPUT,
    action: HANDLER,
  };
  return {
    label,
    path: ["resources", name],
    tool: { ...tool, needs: [...new Set([...(tool.needs ?? []), ...needs])] },
  };
}

export function promptAsTool(prompt: PromptModel, model: Model): AsTool {
  const label = `prompt ${prompt.name}`;
  const ofResources = embeddedIn(prompt, model).flatMap(({ resource, variables: { type } }) => {
    const { tool } = resourceAsTool(resource, model);
    return [...(tool.needs ?? []), ...waysOf(tool).flatMap((way) => (way.type === type ? way.needs : []))];
  });
  const needs = [...new Set([...prompt.needs, ...ofResources])];
  return { label, path: ["prompts", prompt.name], tool: { name: label, needs, input: prompt.input, action: HANDLER } };
}

function embeddedIn({ messages = [] }: PromptModel, { resources = [] }: Model): UriMatch<Resource>[] {
  return messages.flatMap((each) => ("resource" in each && resourceAt(resources, each.resource)) || []);
}

export function resourcesIn(prompt: PromptModel, model: Model): Resource[] {
  return embeddedIn(prompt, model).map(({ resource }) => resource);
}

export function allAsTools(model: Model): AsTool[] {
  return [
    ...(model.resources ?? []).map((resource) => resourceAsTool(resource, model)),
    ...(model.prompts ?? []).map((prompt) => promptAsTool(prompt, model)),
  ];
}
