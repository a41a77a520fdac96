import type { Model } from "../model/model.js";
import { CONFIG_FILE } from "./file-names.js";
import { Module } from "./module.js";
import type { OutputFile } from "./output-file.js";
import { typebox } from "./typebox.js";

export function emitConfig({ config }: Model, folder: string): OutputFile[] {
  if (!config) return [];
  const module = new Module(folder, CONFIG_FILE);
  module.constant(
    "config",
    typebox(module, config, () => undefined),
  );
  module.alias("Config", `Readonly<${module.type("Static")}<typeof config>>`);
  return [module.print()];
}
