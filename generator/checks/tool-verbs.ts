import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import type { DraftTool } from "../language/tool.js";
import { TOOL_VERBS, type ToolSpec, type ToolVerb } from "../language/tool-spec.js";
import { hasExactlyOne } from "./exactly-one.js";

const TAKEN_BY: readonly (readonly [keyof ToolSpec, readonly ToolVerb[]])[] = [
  ["fields", ["create", "update", "read"]],
  ["clearable", ["update"]],
  ["window", ["read"]],
  ["order", ["list"]],
  ["filters", ["list"]],
  ["page", ["list", "search"]],
  ["input", ["handler"]],
  ["output", ["handler"]],
  ["needs", ["handler"]],
  ["external", ["handler"]],
  ["hints", ["handler"]],
  ["target", ["handler"]],
];

/** Each tool has one verb, only the keys that go with it, and records that exist. */
export function checkToolVerbs({ tools, records }: Draft, report: Reporter): void {
  const known = [...records.keys()];
  for (const tool of tools) {
    const { path, spec, verb } = tool;
    if (!hasExactlyOne(spec, TOOL_VERBS, path, report) || !verb) continue;
    checkKeys(tool, verb, report);
    if (verb === "handler") {
      if (!spec.needs && !report.isLost([...path, "needs"])) report.atKey(path, "missing-needs", { tool: tool.name });
      continue;
    }
    for (const [index, name] of [spec[verb] ?? []].flat().entries()) {
      if (records.has(name)) continue;
      if (report.isLost(["records", name])) report.lose([...path, verb]);
      else report.atValue([...path, verb, index], "unknown-record", { name, known });
    }
  }
}

function checkKeys({ name, path, spec, mixed }: DraftTool, verb: ToolVerb, report: Reporter): void {
  for (const [key, verbs] of TAKEN_BY.filter(([each]) => spec[each] !== undefined)) {
    if (!verbs.includes(verb)) {
      const details = { key, owner: `${name}, whose verb is ${verb}`, belongs: `${verbs.join(" and ")} tools` };
      report.atKey([...path, key], "misplaced-key", details);
    } else if (mixed && verb === "read") {
      const details = { key, owner: `${name}, which reads several records`, belongs: "a read of one record" };
      report.atKey([...path, key], "misplaced-key", details);
    }
  }
}
