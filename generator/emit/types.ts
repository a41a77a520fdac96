import type { Model } from "../model/model.js";
import { pascalCase } from "../names.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";
import { namedTypes, schemaName, TYPES_FILE, typebox } from "./typebox.js";

export function emitTypes({ types }: Model, folder: string): OutputFile[] {
  if (types.length === 0) return [];
  const module = new Module(folder, TYPES_FILE);
  for (const [at, { name, schema }] of types.entries()) {
    module.constant(schemaName(name), typebox(module, schema, namedTypes(types.slice(0, at))()));
    module.alias(`${pascalCase(name)}Value`, `${module.type("Static")}<typeof ${schemaName(name)}>`);
  }
  return [module.print()];
}
