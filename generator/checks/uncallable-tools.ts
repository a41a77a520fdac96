import { openWays, waysOf } from "../../runtime/policy/decide.js";
import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { roleCells } from "../model/policy-model.js";

export function checkUncallableTools(draft: Draft, report: Reporter): void {
  // The owner can give a pipe client any cell of the matrix, whatever its role.
  if (draft.spec.server?.pipe || report.isFlawed(["server"])) return;
  if (report.isFlawed(["permissions", "roles"]) || report.isFlawed(["permissions", "resources"])) return;
  const roles = roleCells(draft).map(([, cells]) => ({ cells: new Set(cells), switchedOff: [] }));
  for (const tool of draft.tools.filter(({ verb, path }) => verb && !report.isFlawed(path))) {
    if (roles.some((grants) => openWays({ switches: {} }, tool, grants).length > 0)) continue;
    const cells = waysOf(tool).map(({ needs }) => needs.join(" and "));
    report.atKey(tool.path, "uncallable-tool", { tool: tool.name, cells: cells.join(" or ") });
  }
}
