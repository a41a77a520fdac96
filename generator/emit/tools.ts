import type { Model } from "../model/model.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";
import { toolConstant, toolFile } from "./file-names.js";
import { block, Code } from "./literal.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";
import { namedTypes, typebox } from "./typebox.js";

export function emitTools(model: Model, folder: string): OutputFile[] {
  const named = namedTypes(model.types);
  return model.tools.map((tool) => {
    const { action, input, output, ...settings } = tool;
    const module = new Module(folder, toolFile(tool.name), [toolConstant(tool.name)]);
    module.constant("input", typebox(module, input, named(module)), { isExported: false });
    if (output) module.constant("output", typebox(module, output, named(module)), { isExported: false });

    module.statement("");
    module.alias("Input", `${module.type("Static")}<typeof input>`);
    module.alias("Output", output ? "Static<typeof output>" : module.type("Content"));
    const given = TOOL_VERBS[action.verb].emit(tool, module, model);
    const definition = block({
      ...settings,
      input: new Code("input"),
      output: output && new Code("output"),
      handler: new Code(`${module.value("verbs")}.${action.verb}(${given.join(", ")})`),
    });
    module.constant(toolConstant(tool.name), `${module.value("defineTool")}(${definition})`, {
      type: module.type("Tool"),
    });
    return module.print();
  });
}
