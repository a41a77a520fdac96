import { VERBS } from "../../runtime/policy/terms.js";
import type { Reporter } from "../diagnostics/reporter.js";
import type { Draft } from "../language/draft.js";
import { neededCells, resourceOf } from "../language/tool.js";
import type { Path } from "../load/tree.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";

/** Every cell that a tool needs, a role holds, a rule is on or a switch guards is in the matrix. */
export function checkResources(draft: Draft, report: Reporter): void {
  if (report.isLost(["permissions", "resources"])) return;
  const { roles = {}, switches = {}, resources: stated } = draft.spec.permissions ?? {};
  // A tool with a mistake in it may have been meant to touch any record.
  const isUnsure = !stated && report.isFlawed(["tools"]);
  const known = isUnsure ? [...new Set([...draft.records.keys(), ...draft.resources])] : draft.resources;
  const rows = new Set(known);
  const checkResource = (name: string, path: Path): void => {
    if (rows.has(name) || (!stated && report.isLost(["records", name]))) return;
    report.atValue(path, "unknown-resource", { name, known });
  };

  for (const tool of draft.tools) {
    if (!tool.verb || report.isFlawed([...tool.path, tool.verb])) continue;
    const key = TOOL_VERBS[tool.verb].needsKey ?? tool.verb;
    for (const [index, cell] of neededCells(tool).entries())
      checkResource(resourceOf(cell), [...tool.path, key, index]);
  }
  for (const [name, role] of Object.entries(roles)) {
    for (const verb of VERBS) {
      for (const [index, resource] of listed(role[verb]))
        checkResource(resource, ["permissions", "roles", name, verb, index]);
    }
  }
  for (const { path, spec } of draft.rules) {
    for (const [index, on] of listed(spec.on))
      checkResource(on.replace(/^(read|create|update|delete):/, ""), [...path, "on", index]);
  }
  for (const [name, { guards }] of Object.entries(switches)) {
    for (const [index, cell] of listed(guards))
      checkResource(resourceOf(cell), ["permissions", "switches", name, "guards", index]);
  }
}

/** A word such as `all` names no resource. */
function listed(value: string | readonly string[] | undefined): Iterable<[number, string]> {
  return typeof value === "object" ? value.entries() : [];
}
