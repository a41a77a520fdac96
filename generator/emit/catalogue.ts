import type { Model } from "../model/model.js";
import { camelCase } from "../names.js";
import { block, Code } from "./literal.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";

export const CATALOGUE_FILE = "catalogue.ts";

/** The JSON Schema files are what `tools/list` serves, and not a copy of it. */
export function emitCatalogue({ catalogue }: Model, folder: string): OutputFile[] {
  const module = new Module(folder, CATALOGUE_FILE);
  const schemas: OutputFile[] = [];
  const schemaFile = (tool: string, side: "input" | "output", schema: object): Code => {
    const path = `schemas/${tool}.${side}.json`;
    schemas.push({ path, text: JSON.stringify(schema) });
    return new Code(module.defaultOf(`${camelCase(tool)}${side === "input" ? "Input" : "Output"}`, path));
  };
  const tools = catalogue.tools.map((tool) => ({
    ...tool,
    inputSchema: schemaFile(tool.name, "input", tool.inputSchema),
    outputSchema: tool.outputSchema && schemaFile(tool.name, "output", tool.outputSchema),
  }));
  module.constant("catalogue", block({ ...catalogue, tools }), { type: module.type("Catalogue") });
  return [module.print(), ...schemas];
}
