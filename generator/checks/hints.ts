import type { Cell } from "../../runtime/definition/policy.js";
import { onlyReads } from "../../runtime/policy/decide.js";
import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";

export function checkHints({ tools }: Draft, report: Reporter): void {
  for (const { name, path, spec } of tools) {
    const cell = spec.hints?.readOnlyHint && spec.needs?.find((need) => !onlyReads({ needs: [need as Cell] }));
    if (cell) report.atKey([...path, "hints", "readOnlyHint"], "misleading-hint", { tool: name, cell });
  }
}
