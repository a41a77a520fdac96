import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";

const LONGEST_DESCRIPTION = 1024;

/** Publishing leaves out every rule that a client rejects. What remains is text, which is published unchanged. */
export function checkClientLimits({ tools }: Draft, report: Reporter): void {
  for (const { name, path, spec } of tools) {
    if ([...(spec.description ?? "")].length <= LONGEST_DESCRIPTION) continue;
    report.atKey([...path, "description"], "client-rejects", {
      tool: name,
      trait: `a description of more than ${LONGEST_DESCRIPTION} characters`,
      client: "Azure OpenAI",
      fix: "Shorten it, and move the rest to its fields' descriptions or to server.instructions.",
    });
  }
}
