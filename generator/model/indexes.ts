import type { DraftRecord } from "../language/record.js";
import type { DraftTool } from "../language/tool.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";

type Index = readonly string[];

/** The indexes that the tools over each record want. They are sorted, so that moving a tool migrates nothing. */
export function deriveIndexes(tools: readonly DraftTool[]): (record: DraftRecord) => Index[] {
  const wanted = new Map<DraftRecord, Map<string, Index>>();
  for (const tool of tools) {
    for (const record of tool.records) {
      const indexes = wanted.get(record) ?? new Map<string, Index>();
      wanted.set(record, indexes);
      for (const index of (tool.verb && TOOL_VERBS[tool.verb].indexes?.(tool)) ?? [])
        indexes.set(index.join(" "), index);
    }
  }
  return (record) => {
    const others = [...(wanted.get(record) ?? [])].filter(([name]) => name !== "createdAt");
    return [["createdAt"], ...others.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, index]) => index)];
  };
}
