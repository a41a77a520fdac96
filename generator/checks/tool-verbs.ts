import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { TOOL_VERBS, VERB_NAMES } from "../verbs/all-verbs.js";
import { hasExactlyOne } from "./exactly-one.js";

/** Each tool has one verb and only the keys that go with it, and passes that verb's own checks. */
export function checkToolVerbs(draft: Draft, report: Reporter): void {
  for (const tool of draft.tools) {
    const { name, path, spec, verb } = tool;
    if (!hasExactlyOne(spec, VERB_NAMES, path, report) || !verb) continue;
    for (const key of Object.keys(spec)) {
      const takers = VERB_NAMES.filter((each) => Object.hasOwn(TOOL_VERBS[each].keys, key));
      if (takers.length === 0 || takers.includes(verb)) continue;
      const details = { key, owner: `${name}, whose verb is ${verb}`, belongs: `${takers.join(" and ")} tools` };
      report.atKey([...path, key], "misplaced-key", details);
    }
    TOOL_VERBS[verb].check(tool, report, draft);
  }
}

export function checkToolNameClashes({ tools }: Draft, report: Reporter): void {
  for (const tool of tools) if (tool.verb) TOOL_VERBS[tool.verb].checkNames?.(tool, report);
}
