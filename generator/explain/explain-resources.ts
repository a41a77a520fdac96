import type { AsTool } from "../model/as-tools.js";
import { promptAsTool, resourceAsTool, resourcesIn } from "../model/as-tools.js";
import type { Model } from "../model/model.js";
import { explainTool } from "./explain-tool.js";
import type { Explanation, Reason } from "./explanation.js";
import type { SpecLines } from "./spec-lines.js";

/** Each resource and prompt, explained as a tool is. With `only`, just the resources over that tool. */
export function explainResources(
  roles: readonly string[],
  model: Model,
  lines: SpecLines,
  only?: string,
): Explanation[] {
  const explained = ({ label, path, tool }: AsTool, first: Reason[]): Explanation => {
    // What has no tool has its needs in its own entry.
    const at: SpecLines["at"] = (place) => lines.at(place[1] === label ? [...path, "needs"] : place);
    const { rules, ...rest } = explainTool(tool, roles, model, { ...lines, at });
    // A file reaches no rows, whatever it needs.
    const isFile = path[0] === "resources" && tool.name === label;
    return { ...rest, tool: label, rules: [...first, ...(isFile ? rules.slice(0, 1) : rules)] };
  };

  const resources = (model.resources ?? [])
    .filter(({ tool }) => only === undefined || tool === only)
    .map((resource) => {
      const { name, uri, tool, needs } = resource;
      const at = (key: string): string => lines.at(["resources", name, key]);
      return explained(resourceAsTool(resource, model), [
        { text: `is ${tool ?? "a file"} at ${uri}`, at: at("uri") },
        ...(tool && needs.length > 0 ? [{ text: `adds the need of ${needs.join(" and ")}`, at: at("needs") }] : []),
      ]);
    });
  const prompts = (only === undefined ? (model.prompts ?? []) : []).map((prompt) =>
    explained(
      promptAsTool(prompt, model),
      [...new Set(resourcesIn(prompt, model))].map(({ name }) => ({
        text: `reads the resource ${name} as the caller`,
        at: lines.at(["prompts", prompt.name, "messages"]),
      })),
    ),
  );
  return [...resources, ...prompts];
}
