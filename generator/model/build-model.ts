import { basename, dirname, relative, resolve, sep } from "node:path";
import type { SourceDefinition } from "../../runtime/definition/source.js";
import { lineAt } from "../diagnostics/position.js";
import type { Draft } from "../language/draft.js";
import { serviceModel } from "../language/service-spec.js";
import { readSetting } from "../language/source-spec.js";
import { entryAt, plainData, type Tree } from "../load/tree.js";
import { catalogueModel } from "./catalogue-model.js";
import { defined } from "./defined.js";
import { objectSchema } from "./field-schema.js";
import { deriveIndexes } from "./indexes.js";
import { listedTool } from "./listed-tool.js";
import type { Model } from "./model.js";
import { policyModel } from "./policy-model.js";
import { recordModel } from "./record-model.js";
import { withRuleIndexes } from "./rule-indexes.js";
import { mapValues } from "./schema-tree.js";
import { type FileAt, toolModel } from "./tool-model.js";

/** Takes a draft in which the checks have found no error. */
export function buildModel(draft: Draft, root: Tree, spec = "."): Model {
  const fileAt: FileAt = (path) => {
    const { tree } = entryAt(root, path);
    // A spec written on Windows must name the same file everywhere.
    return resolve(dirname(tree.at.source.file), String(plainData(tree)).replaceAll("\\", "/"));
  };
  const lineOf: FileAt = (path) => {
    const { keyAt } = entryAt(root, path);
    const file = relative(spec, keyAt.source.file) || basename(spec);
    return `${file.split(sep).join("/")}:${lineAt(keyAt).line}`;
  };
  const { server = {}, sources, services } = draft.spec;
  const indexesOf = deriveIndexes(draft.tools);
  const policy = policyModel(draft);
  const tools = draft.tools.map((tool) => [tool, toolModel(tool, server.timeout, fileAt, lineOf)] as const);
  return freeze(
    defined({
      catalogue: catalogueModel(
        server,
        tools.map(([tool, model]) => listedTool(tool, model)),
      ),
      policy,
      types: [...draft.types].map(([name, set]) => ({ name, schema: objectSchema(set, "incoming") })),
      config: draft.config && objectSchema(draft.config, "incoming"),
      sources:
        sources &&
        mapValues(sources, ({ kind, url = "", readOnly }) =>
          defined({ kind, url: readSetting(url), readOnly: readOnly || undefined } as SourceDefinition),
        ),
      services: services && mapValues(services, serviceModel),
      records: [...draft.records.values()].map((record) =>
        recordModel(record, withRuleIndexes(record, indexesOf(record), policy), fileAt),
      ),
      tools: tools.map(([, model]) => model),
      source: { path: resolve(spec), data: JSON.parse(JSON.stringify(plainData(root))) },
      extension: server.extension && fileAt(["server", "extension"]),
    }),
  );
}

function freeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const part of Object.values(value)) freeze(part);
  return Object.freeze(value);
}
