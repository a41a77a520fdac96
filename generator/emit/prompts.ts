import type { Model } from "../model/model.js";
import { camelCase, pascalCase } from "../names.js";
import { contextTypes } from "../verbs/handler.js";
import { block, Code, literal } from "./literal.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";
import { namedTypes, typebox } from "./typebox.js";

export const PROMPTS_FILE = "prompts.ts";
export const promptHandlerType = (prompt: string): string => `${pascalCase(prompt)}Handler`;
const inputConstant = (prompt: string): string => `${camelCase(prompt)}Input`;

export function emitPrompts(model: Model, folder: string): OutputFile[] {
  if (!model.prompts) return [];
  const declares = model.prompts.flatMap(({ name, handler }) => [
    inputConstant(name),
    ...(handler ? [promptHandlerType(name)] : []),
  ]);
  const module = new Module(folder, PROMPTS_FILE, declares);
  const named = namedTypes(model.types)(module);
  const all = model.prompts.map((prompt) => {
    const { name, needs } = prompt;
    const input = inputConstant(name);
    module.constant(input, typebox(module, prompt.input, named), { isExported: false });
    let handler: Code | undefined;
    if (prompt.handler) {
      const context = contextTypes(module, { needs: needs.filter((cell) => cell.startsWith("read:")) }, model);
      const signature = [`${module.type("Static")}<typeof ${input}>`, `readonly ${module.type("PromptMessage")}[]`];
      module.statement("");
      module.alias(promptHandlerType(name), `${module.type("ToolHandler")}<${[...signature, ...context].join(", ")}>`);
      const own = module.defaultOf(`${camelCase(name)}Handler`, prompt.handler);
      handler = new Code(`${module.value("verbs")}.handler(${own} satisfies ${promptHandlerType(name)})`);
    }
    return new Code(`${module.value("definePrompt")}(${block({ ...prompt, input: new Code(input), handler })})`);
  });
  module.constant("prompts", literal(all), { type: `readonly ${module.type("Prompt")}[]` });
  return [module.print()];
}
