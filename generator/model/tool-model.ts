import type { Filter } from "../../runtime/definition/filter.js";
import { milliseconds } from "../language/duration.js";
import { cellFor, cellsOf, DEFAULT_ORDER, type DraftTool } from "../language/tool.js";
import type { FilterSpec } from "../language/tool-spec.js";
import type { Path } from "../load/tree.js";
import { defined } from "./defined.js";
import type { Action, ToolModel } from "./model.js";
import { inputSchema } from "./tool-input.js";
import { outputSchema } from "./tool-output.js";

/** The absolute path of the file that the spec names at `path`. */
export type FileAt = (path: Path) => string;

export function toolModel(tool: DraftTool, serverTimeout: string | undefined, fileAt: FileAt): ToolModel {
  const timeout = tool.spec.timeout ?? serverTimeout;
  const byType = tool.records.map((record) => [record.name, cellFor(tool, record)] as const);
  return defined({
    name: tool.name,
    ...(tool.mixed ? { needsByType: Object.fromEntries(byType) } : { needs: cellsOf(tool) }),
    input: inputSchema(tool),
    output: outputSchema(tool),
    target: tool.spec.target,
    external: tool.spec.external || undefined,
    timeoutMs: timeout === undefined ? undefined : milliseconds(timeout),
    action: action(tool, fileAt),
  });
}

function action({ verb = "handler", spec, path, records, mixed }: DraftTool, fileAt: FileAt): Action {
  const names = records.map(({ name }) => name);
  const [only = ""] = names;
  const of = mixed ? names : only;
  switch (verb) {
    case "handler":
      return { verb, file: fileAt([...path, "handler"]) };
    case "create":
    case "update":
      return { verb, of: only };
    case "read":
      return defined({ verb, of, window: spec.window });
    case "list": {
      const filters = Object.entries(spec.filters ?? {}).map(([name, written]) => [name, filter(written)] as const);
      return { verb, of, order: spec.order ?? DEFAULT_ORDER, filters: Object.fromEntries(filters) };
    }
    default:
      return { verb, of };
  }
}

function filter({ equals, atLeast, atMost, choices }: FilterSpec): Filter {
  if (equals) return { equals };
  if (atLeast) return { atLeast };
  if (atMost) return { atMost };
  return choices ? { choices: structuredClone(choices) } : { matches: true };
}
