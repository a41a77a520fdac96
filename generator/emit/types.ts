import type { Model } from "../model/model.js";
import { pascalCase } from "../names.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";
import { schemaName, shapeKey, TYPES_FILE, typebox } from "./typebox.js";

const valueType = (type: string): string => `${pascalCase(type)}Value`;

export function emitTypes({ types }: Model, folder: string): OutputFile[] {
  if (types.length === 0) return [];
  const module = new Module(
    folder,
    TYPES_FILE,
    types.flatMap(({ name }) => [schemaName(name), valueType(name)]),
  );
  const earlier = new Map<string, string>();
  for (const { name, schema } of types) {
    module.constant(
      schemaName(name),
      typebox(module, schema, (inner) => earlier.get(shapeKey(inner))),
    );
    earlier.set(shapeKey(schema), earlier.get(shapeKey(schema)) ?? schemaName(name));
    module.alias(valueType(name), `${module.type("Static")}<typeof ${schemaName(name)}>`);
  }
  return [module.print()];
}
