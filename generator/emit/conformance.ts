import type { Outline } from "../../runtime/definition/outline.js";
import type { Cell } from "../../runtime/definition/policy.js";
import { VERBS } from "../language/permissions-spec.js";
import { resourceOf } from "../language/tool.js";
import type { Model } from "../model/model.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";
import { block, Code } from "./literal.js";
import { NOTICE, type OutputFile } from "./output-file.js";

/** The server's test file. The kit does the work, so a better kit regenerates nothing. */
export function emitConformance(model: Model): OutputFile[] {
  const parts = Object.entries(outlineOf(model)).map(([name, part]) => [name, new Code(block(part))]);
  const text = `// ${NOTICE}

import { conformance } from "toolwright/testing";
import { server } from "./server.js";

conformance(server, ${block(Object.fromEntries(parts))});
`;
  return [{ path: "conformance.test.ts", text }];
}

export function outlineOf({ policy, tools }: Model): Outline {
  return {
    roles: Object.fromEntries(Object.entries(policy.roles).map(([name, cells]) => [name, byVerb(cells)])),
    switches: Object.fromEntries(Object.entries(policy.switches).map(([name, { guards }]) => [name, guards])),
    tools: Object.fromEntries(tools.map((tool) => [tool.name, TOOL_VERBS[tool.action.verb].outline(tool)])),
  };
}

function byVerb(cells: readonly Cell[]): Outline["roles"][string] {
  const rows = VERBS.map(
    (verb) => [verb, cells.filter((cell) => cell.startsWith(`${verb}:`)).map(resourceOf)] as const,
  );
  return Object.fromEntries(rows.filter(([, resources]) => resources.length > 0));
}
