import { openWays } from "../../runtime/policy/decide.js";
import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { SEARCH_TOOLS } from "../language/server-spec.js";
import { SECTIONS } from "../language/spec.js";
import { listedTool } from "../model/listed-tool.js";
import { roleCells } from "../model/policy-model.js";
import { toolModel } from "../model/tool-model.js";

/** About 25,000 tokens of a model's context, before it has done anything. */
const LARGEST_LIST_KB = 100;

export function checkCatalogueSize(draft: Draft, report: Reporter): void {
  const { spec, tools } = draft;
  if (spec.server?.catalogue === "search") {
    for (const { name, path } of tools.filter((tool) => SEARCH_TOOLS.includes(tool.name)))
      report.atKey(path, "reserved-name", { noun: "tool", name, taken: "one that catalogue: search adds" });
    return;
  }
  if (SECTIONS.some((section) => report.isFlawed([section]))) return;
  const nowhere = (): string => "";
  const sizes = tools.map((tool) =>
    Buffer.byteLength(JSON.stringify(listedTool(tool, toolModel(tool, undefined, nowhere, nowhere)))),
  );
  const lists = roleCells(draft).map(([role, cells]): [string, number] => {
    const grants = { cells: new Set(cells), switchedOff: [] };
    return [
      `the role ${role}`,
      tools.reduce(
        (sum, tool, at) => sum + (openWays({ switches: {} }, tool, grants).length > 0 ? (sizes[at] ?? 0) : 0),
        0,
      ),
    ];
  });
  if (spec.server?.pipe) lists.push(["a pipe client", sizes.reduce((sum, size) => sum + size, 0)]);
  const [whom, bytes] = lists.sort((a, b) => b[1] - a[1])[0] ?? ["", 0];
  if (bytes > LARGEST_LIST_KB * 1000)
    report.atKey(["server"], "large-catalogue", { whom, kb: Math.round(bytes / 1000) });
}
