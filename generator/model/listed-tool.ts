import type { ListedTool } from "../../runtime/definition/catalogue.js";
import { onlyReads } from "../../runtime/policy/decide.js";
import { type DraftTool, neededCells } from "../language/tool.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";
import { defined } from "./defined.js";
import { description } from "./description.js";
import type { ToolModel } from "./model.js";
import { publishInput } from "./published-input.js";
import { publishOutput } from "./published-output.js";

export function listedTool(tool: DraftTool, model: ToolModel): ListedTool {
  const { input, output, action } = model;
  const verb = TOOL_VERBS[action.verb];
  return defined({
    name: tool.name,
    title: tool.spec.title,
    description: publishedDescription(tool),
    inputSchema: publishInput(verb.listedInput?.(tool, input) ?? input, verb.takesMasks ?? false),
    outputSchema: output && publishOutput([output]),
    annotations: hints(model, { ...verb.hints?.(tool), ...tool.spec.hints }),
  });
}

export function publishedDescription({ spec }: DraftTool): string {
  return description([spec.description, spec.confirm ? "A person must confirm each call." : undefined]) ?? "";
}

function hints(tool: ToolModel, stated: Partial<ListedTool["annotations"]>): ListedTool["annotations"] {
  const { readOnlyHint = onlyReads(tool) } = stated;
  const others = neededCells(tool).filter((cell) => !cell.startsWith("create:"));
  // With no cell to say what it does to another service, it may do anything.
  const isHarmless = neededCells(tool).length === 0 ? onlyReads(tool) : onlyReads({ needs: others });
  return {
    readOnlyHint,
    destructiveHint: !readOnlyHint && !isHarmless,
    idempotentHint: readOnlyHint,
    openWorldHint: tool.external ?? false,
    ...stated,
  };
}
