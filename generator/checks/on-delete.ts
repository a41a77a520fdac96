import type { Reporter } from "../diagnostics/reporter.js";
import { quote } from "../diagnostics/wording.js";
import { confirmModel } from "../language/confirm-spec.js";
import type { Draft } from "../language/draft.js";
import type { DraftTool } from "../language/tool.js";
import { neededCells } from "../language/tool.js";

export function checkOnDelete({ records, tools }: Draft, report: Reporter): void {
  for (const record of records.values()) {
    for (const { name, path, spec, optional, lists } of record.declared.fields) {
      const at = [...path, "onDelete"];
      if (!spec.onDelete || report.isFlawed(path)) continue;
      const isNeeded = lists > 0 ? spec.minItems : !optional;
      if (spec.onDelete === "cascade" && lists > 0)
        report.atValue(at, "bad-value", {
          owner: quote(name),
          problem: "is a list, so it cannot cascade.",
          allowed: "restrict or clear",
        });
      else if (spec.onDelete === "clear" && isNeeded) {
        const details = { owner: quote(name), problem: "must have a value, so it cannot be cleared." };
        report.atValue(at, "bad-value", { ...details, allowed: "restrict or cascade, or make the field optional" });
      }
    }
  }

  const deleting = (record: string): DraftTool[] =>
    tools.filter((tool) => neededCells(tool).includes(`delete:${record}`));
  for (const { name } of records.values()) {
    for (const record of cascadesFrom(name, records)) {
      for (const confirmed of deleting(record).filter(strictness)) {
        for (const tool of deleting(name).filter((each) => strictness(each) < strictness(confirmed)))
          if (!report.isFlawed(tool.path))
            report.atKey(tool.path, "unconfirmed-cascade", { tool: tool.name, record, confirmed: confirmed.name });
      }
    }
  }
}

/** Only the console's question is one that a token cannot answer. */
function strictness({ spec }: DraftTool): number {
  const confirm = confirmModel(spec.confirm);
  return confirm ? (confirm.by ? 2 : 1) : 0;
}

/** The records whose rows may go with a row of this one. */
function cascadesFrom(target: string, records: Draft["records"], reached = new Set<string>()): Set<string> {
  for (const { name, declared } of records.values()) {
    const follows = declared.fields.some(({ spec }) => spec.references === target && spec.onDelete === "cascade");
    if (follows && !reached.has(name)) cascadesFrom(name, records, reached.add(name));
  }
  return reached;
}
