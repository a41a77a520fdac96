import type { Verb } from "../../runtime/definition/policy.js";
import { DEFAULT_ORDER } from "../language/tool.js";
import type { Action, Model, Subject, ToolModel } from "../model/model.js";
import { camelCase, kebabCase } from "../names.js";
import { CONFIG_FILE } from "./config.js";
import { block, Code, literal, propertyName } from "./literal.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";
import { accessType, recordConstant, recordFile } from "./records.js";
import { namedTypes, typebox } from "./typebox.js";

const OPERATIONS: Record<Verb, readonly string[]> = {
  read: ["read", "list", "search"],
  create: ["create"],
  update: ["update"],
  delete: ["delete"],
};

export const toolFile = (tool: string): string => `tools/${kebabCase(tool)}.ts`;
export const toolConstant = (tool: string): string => `${camelCase(tool)}Tool`;

export function emitTools({ tools, records, types, config }: Model, folder: string): OutputFile[] {
  const named = namedTypes(types);
  const recordNames = new Set(records.map(({ name }) => name));
  return tools.map((tool) => {
    const { action, input, output, ...settings } = tool;
    const module = new Module(folder, toolFile(tool.name));
    module.constant("input", typebox(module, input, named(module)), { isExported: false });
    if (output) module.constant("output", typebox(module, output, named(module)), { isExported: false });

    module.statement("");
    module.alias("Input", `${module.type("Static")}<typeof input>`);
    module.alias("Output", output ? "Static<typeof output>" : module.type("Content"));
    if (action.verb === "handler") {
      const services = [
        config && `config: ${module.type("Config", CONFIG_FILE)}`,
        tool.external && "fetch: typeof fetch",
      ].filter(Boolean);
      const context = [
        neededRecords(module, tool, recordNames),
        ...(services.length > 0 ? [`{ ${services.join("; ")} }`] : []),
      ];
      module.alias("Handler", `${module.type("ToolHandler")}<Input, Output, ${context.join(", ")}>`);
    }
    const definition = block({
      ...settings,
      input: new Code("input"),
      output: output && new Code("output"),
      handler: new Code(`${module.value("verbs")}.${action.verb}(${verbArguments(module, action).join(", ")})`),
    });
    module.constant(toolConstant(tool.name), `${module.value("defineTool")}(${definition})`, {
      type: module.type("Tool"),
    });
    return module.print();
  });
}

function verbArguments(module: Module, action: Action): string[] {
  if (action.verb === "handler") return [`${module.defaultOf("handler", action.file)} satisfies Handler`];
  const { verb: _, of, ...options } = action.verb === "list" ? withoutDefaults(action) : action;
  const hasOptions = Object.values(options).some((option) => option !== undefined);
  return [subject(module, of), ...(hasOptions ? [literal(options)] : [])];
}

function withoutDefaults({ order, filters, ...action }: Extract<Action, { verb: "list" }>) {
  return {
    ...action,
    order: order === DEFAULT_ORDER ? undefined : order,
    filters: Object.keys(filters).length > 0 ? filters : undefined,
  };
}

function subject(module: Module, of: Subject): string {
  const imported = (record: string): string => module.value(recordConstant(record), recordFile(record));
  return typeof of === "string" ? imported(of) : `[${of.map(imported).join(", ")}]`;
}

/** The type of `context.records`: of each record, just the operations that the tool's `needs` allow. */
function neededRecords(module: Module, { needs = [] }: ToolModel, records: ReadonlySet<string>): string {
  const allowed = new Map<string, string[]>();
  for (const cell of needs) {
    const [verb, record] = cell.split(":") as [Verb, string];
    if (records.has(record)) allowed.set(record, [...(allowed.get(record) ?? []), ...OPERATIONS[verb]]);
  }
  const members = [...allowed].map(([record, operations]) => {
    const all = module.type(accessType(record), recordFile(record));
    return `${propertyName(record)}: Pick<${all}, ${operations.map(literal).join(" | ")}>`;
  });
  return members.length > 0 ? `{ ${members.join("; ")} }` : "Record<never, never>";
}
