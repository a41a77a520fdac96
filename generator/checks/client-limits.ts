import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import type { Draft } from "../language/draft.js";
import { withOwnSets } from "../language/field.js";
import { publishedDescription } from "../model/listed-tool.js";

const LONGEST_DESCRIPTION = 1024;
const LONGEST_NAME = 40;
const PORTABLE_NAME = /^[\w.-]+$/;

/** Publishing leaves out every rule that a client rejects. What remains is text, which is published unchanged. */
export function checkClientLimits({ tools }: Draft, report: Reporter): void {
  for (const each of tools) {
    const { name: tool, path, input } = each;
    if (tool.length > LONGEST_NAME && !report.isFlawed(path)) {
      report.atKey(path, "client-rejects", {
        tool,
        trait: `a name of more than ${LONGEST_NAME} characters`,
        client: "a client that puts the server's name before it",
        fix: "Shorten it.",
      });
    }
    if ([...publishedDescription(each)].length > LONGEST_DESCRIPTION) {
      report.atKey([...path, "description"], "client-rejects", {
        tool,
        trait: `a description of more than ${LONGEST_DESCRIPTION} characters`,
        client: "Azure OpenAI",
        fix: "Shorten it, and move the rest to its fields' descriptions or to server.instructions.",
      });
    }
    const sets = input ? withOwnSets(input).filter(({ place }) => place !== "member") : [];
    for (const field of sets.flatMap(({ fields }) => fields)) {
      if (PORTABLE_NAME.test(field.name) || report.isFlawed(field.path)) continue;
      report.atKey(field.path, "client-rejects", {
        tool,
        trait: `an argument called ${quote(field.name)}`,
        client: "Anthropic's API",
        fix: "Name it with letters, digits, _, . and - only.",
      });
    }
  }
}
