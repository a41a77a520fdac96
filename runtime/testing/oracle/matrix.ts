import type { Cell } from "../../definition/policy.js";
import type { RecordDefinition } from "../../definition/record.js";
import type { Tested, TestedTool } from "../tested.js";

/** The cells that a caller holds and that no switch in `off` guards. */
export function usableCells({ switches }: Tested, held: readonly Cell[], off: readonly string[]): Cell[] {
  return held.filter((cell) => !off.some((name) => switches[name]?.includes(cell)));
}

/** Every cell that some call of the tool needs. */
export function cellsOfTool(tool: TestedTool): readonly Cell[] {
  return tool.needs ?? tool.records.map((record) => cellFor(tool, record));
}

/** The records that a call of a verb's tool reaches. */
export function reachedRecords(tool: TestedTool, type: unknown, usable: readonly Cell[]): RecordDefinition[] {
  const named = tool.records.filter(({ name }) => !tool.isMixed || type === undefined || type === name);
  return named.filter((record) => usable.includes(cellFor(tool, record)));
}

export function isAllowed(tool: TestedTool, type: unknown, usable: readonly Cell[]): boolean {
  return tool.needs?.every((cell) => usable.includes(cell)) ?? reachedRecords(tool, type, usable).length > 0;
}

function cellFor({ verb }: TestedTool, { name }: RecordDefinition): Cell {
  return `${verb === "create" || verb === "update" || verb === "delete" ? verb : "read"}:${name}`;
}
