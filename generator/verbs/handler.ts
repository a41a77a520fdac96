import type { Verb } from "../../runtime/definition/policy.js";
import { accessType, CONFIG_FILE, recordFile } from "../emit/file-names.js";
import { literal, propertyName } from "../emit/literal.js";
import type { Module } from "../emit/module.js";
import { POLICY_FILE } from "../emit/policy.js";
import { MODULE, text } from "../language/building-blocks.js";
import type { Model, ToolModel } from "../model/model.js";
import type { VerbDescriptor } from "./descriptor.js";
import { DECLARED } from "./parts/declared.js";

const OPERATIONS: Record<Verb, readonly string[]> = {
  read: ["read", "list", "search", "count"],
  create: ["create"],
  update: ["update"],
  delete: ["delete"],
};

export const handler: VerbDescriptor<typeof DECLARED.keys, { readonly file: string }> = {
  ...DECLARED,
  schema: text("The file that implements the tool. It is written once, as a typed stub.", MODULE),
  options: ({ path }, fileAt) => ({ file: fileAt([...path, "handler"]) }),
  emit(tool, module, model) {
    const context = contextTypes(module, tool, model);
    module.alias("Handler", `${module.type("ToolHandler")}<Input, Output, ${context.join(", ")}>`);
    return [`${module.defaultOf("handler", tool.action.file)} satisfies Handler`];
  },
};

/** The type arguments that give a handler its context. */
export function contextTypes(module: Module, tool: Pick<ToolModel, "needs" | "external">, model: Model): string[] {
  const services = [
    model.config && `config: ${module.type("Config", CONFIG_FILE)}`,
    model.policy.claims && `caller: { readonly claims: ${module.type("Claims", POLICY_FILE)} }`,
    tool.external && "fetch: typeof fetch",
  ].filter(Boolean);
  return [neededRecords(module, tool, model), ...(services.length > 0 ? [`{ ${services.join("; ")} }`] : [])];
}

/** The type of `context.records`: of each record, just the operations that the tool's `needs` allow. */
function neededRecords(module: Module, { needs = [] }: Pick<ToolModel, "needs">, { records }: Model): string {
  const allowed = new Map<string, string[]>();
  for (const cell of needs) {
    const [verb, record] = cell.split(":") as [Verb, string];
    if (records.some(({ name }) => name === record))
      allowed.set(record, [...(allowed.get(record) ?? []), ...OPERATIONS[verb]]);
  }
  const members = [...allowed].map(([record, operations]) => {
    const all = module.type(accessType(record), recordFile(record));
    return `${propertyName(record)}: Pick<${all}, ${operations.map(literal).join(" | ")}>`;
  });
  return members.length > 0 ? `{ ${members.join("; ")} }` : "Record<never, never>";
}
