import type { DraftRecord } from "../language/record.js";
import { type DraftTool, orderField } from "../language/tool.js";

type Index = readonly string[];

/** The indexes that the lists of each record need. They are sorted, so that moving a tool migrates nothing. */
export function deriveIndexes(tools: readonly DraftTool[]): (record: DraftRecord) => Index[] {
  const wanted = new Map<DraftRecord, Map<string, Index>>();
  for (const tool of tools.filter(({ verb }) => verb === "list")) {
    for (const record of tool.records) {
      const indexes = wanted.get(record) ?? new Map<string, Index>();
      wanted.set(record, indexes);
      for (const index of indexesFor(tool)) indexes.set(index.join(" "), index);
    }
  }
  return (record) => {
    const others = [...(wanted.get(record) ?? [])].filter(([name]) => name !== "createdAt");
    return [["createdAt"], ...others.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, index]) => index)];
  };
}

function indexesFor(tool: DraftTool): Index[] {
  const order = orderField(tool);
  const matched = Object.values(tool.spec.filters ?? {}).flatMap(({ equals, choices = {} }) =>
    equals ? [[equals]] : Object.values(choices).map((choice) => Object.keys(choice).sort()),
  );
  return [[], ...matched].map((fields) => [...fields.filter((field) => field !== order), order]);
}
