import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { cellsOf } from "../language/tool.js";
import { roleCells } from "../model/policy-model.js";

export function checkUncallableTools(draft: Draft, report: Reporter): void {
  // The owner can give a pipe client any cell of the matrix, whatever its role.
  if (draft.spec.server?.pipe || report.isFlawed(["server"])) return;
  if (report.isFlawed(["permissions", "roles"]) || report.isFlawed(["permissions", "resources"])) return;
  const roles = roleCells(draft).map(([, cells]) => new Set(cells));
  for (const tool of draft.tools.filter(({ verb, path }) => verb && !report.isFlawed(path))) {
    const cells = cellsOf(tool);
    if (
      roles.some((held) => (tool.mixed ? cells.some((cell) => held.has(cell)) : cells.every((cell) => held.has(cell))))
    )
      continue;
    report.atKey(tool.path, "uncallable-tool", { tool: tool.name, cells: cells.join(tool.mixed ? " or " : " and ") });
  }
}
