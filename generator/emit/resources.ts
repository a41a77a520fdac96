import type { Model } from "../model/model.js";
import { block, Code, literal } from "./literal.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";

export const RESOURCES_FILE = "resources.ts";

export function emitResources({ resources }: Model, folder: string): OutputFile[] {
  if (!resources) return [];
  const module = new Module(folder, RESOURCES_FILE);
  const all = literal(resources.map((resource) => new Code(block(resource))));
  module.constant("resources", all, { type: `readonly ${module.type("Resource")}[]` });
  return [module.print()];
}
