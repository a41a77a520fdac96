import type { Model } from "../model/model.js";
import { CATALOGUE_FILE } from "./catalogue.js";
import { emitConfig } from "./config.js";
import { CONFIG_FILE, recordConstant, recordFile, toolConstant, toolFile } from "./file-names.js";
import { block, Code } from "./literal.js";
import { Module, RUNTIME } from "./module.js";
import type { OutputFile } from "./output-file.js";
import { POLICY_FILE } from "./policy.js";
import { PROMPTS_FILE } from "./prompts.js";
import { RESOURCES_FILE } from "./resources.js";

export const SERVER_FILE = "server.ts";

/** The version of the contract with the runtime that this generator writes. */
const FORMAT = 2;
const SHEBANG = "#!/usr/bin/env node\n";

/** The server as one value, and the programs that start it. */
export function emitServer(model: Model, folder: string): OutputFile[] {
  return [
    server(model, folder),
    ...emitConfig(model, folder),
    commandLine(model, folder),
    ...(model.catalogue.pipe ? [frontEnd(folder)] : []),
  ];
}

function server(
  { config, sources, services, records, tools, resources, prompts, extension }: Model,
  folder: string,
): OutputFile {
  const module = new Module(folder, SERVER_FILE);
  const definition = block({
    format: FORMAT,
    catalogue: new Code(module.value("catalogue", CATALOGUE_FILE)),
    policy: new Code(module.value("policy", POLICY_FILE)),
    config: config && new Code(module.value("config", CONFIG_FILE)),
    sources,
    services,
    records: records.map(({ name }) => new Code(module.value(recordConstant(name), recordFile(name)))),
    tools: tools.map(({ name }) => new Code(module.value(toolConstant(name), toolFile(name)))),
    resources: resources && new Code(module.value("resources", RESOURCES_FILE)),
    prompts: prompts && new Code(module.value("prompts", PROMPTS_FILE)),
    extension: extension && new Code(module.defaultOf("extension", extension)),
  });
  module.constant("server", `${module.value("defineServer")}(${definition})`, {
    type: module.type("ServerDefinition"),
  });
  return module.print();
}

function commandLine({ catalogue }: Model, folder: string): OutputFile {
  const module = new Module(folder, "main.ts");
  const run = 'await runCommandLine(catalogue, async () => (await import("./server.js")).server);';
  if (catalogue.pipe) {
    module.statement(`// A client launches \`stdio\` for every conversation, so that path loads nothing but the front end.
      if (process.argv[2] === "stdio") await import("./stdio.js");
      else {
        const { runCommandLine } = await import("${RUNTIME}");
        const { catalogue } = await import("./catalogue.js");
        ${run}
      }`);
  } else {
    module.value("runCommandLine");
    module.value("catalogue", CATALOGUE_FILE);
    module.statement(run);
  }
  return module.print(SHEBANG);
}

function frontEnd(folder: string): OutputFile {
  const module = new Module(folder, "stdio.ts");
  module.statement(`await ${module.value("runFrontEnd")}(${module.value("catalogue", CATALOGUE_FILE)});`);
  return module.print(SHEBANG);
}
