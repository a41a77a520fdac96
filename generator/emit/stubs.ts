import { join } from "node:path";
import type { Model } from "../model/model.js";
import { recordFile, toolFile } from "./file-names.js";
import { literal } from "./literal.js";
import { specifier } from "./module.js";
import { PROMPTS_FILE, promptHandlerType } from "./prompts.js";
import { fillTemplate } from "./template.js";

/** The first content of each hand-written file that the spec names, by absolute path. */
export function emitStubs({ tools, records, prompts = [], extension }: Model, folder: string): Map<string, string> {
  const stubs = new Map<string, string>();
  const add = (file: string, template: string, name = "", types = ""): void => {
    stubs.set(
      file,
      stubs.get(file) ??
        fillTemplate(template, {
          name,
          type: promptHandlerType(name),
          types: literal(specifier(file, join(folder, types))),
        }),
    );
  };
  for (const { name, action } of tools) if (action.file) add(action.file, `${action.verb}.ts`, name, toolFile(name));
  for (const { name, hooks } of records) if (hooks) add(hooks, "hook.ts", name, recordFile(name));
  for (const { name, handler } of prompts) if (handler) add(handler, "prompt.ts", name, PROMPTS_FILE);
  if (extension) add(extension, "extension.ts");
  return stubs;
}
