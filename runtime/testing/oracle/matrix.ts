import type { Cell } from "../../definition/policy.js";
import type { RecordDefinition } from "../../definition/record.js";
import type { TestedTool } from "../tested.js";

/** The records that a call of a verb's tool reaches. */
export function reachedRecords(tool: TestedTool, type: unknown, usable: readonly Cell[]): RecordDefinition[] {
  const named = tool.records.filter(({ name }) => !tool.isMixed || type === undefined || type === name);
  return named.filter(({ name }) => usable.includes(`${tool.cell}:${name}` as Cell));
}

export function isAllowed(tool: TestedTool, type: unknown, usable: readonly Cell[]): boolean {
  return tool.isMixed
    ? reachedRecords(tool, type, usable).length > 0
    : tool.needs.every((cell) => usable.includes(cell));
}
