import { uniqueSets } from "../language/record.js";
import { neededCells } from "../language/tool.js";
import type { Model, ToolModel } from "../model/model.js";
import type { Reason } from "./explanation.js";
import { rulesOver, ruleText } from "./rule-words.js";
import type { SpecLines } from "./spec-lines.js";

const ON_DELETE = {
  restrict: "is refused while it is the",
  clear: "clears it as the",
  cascade: "deletes each row that has it as the",
};

/** What narrows a call that the matrix allows: rules, a confirmation, and what its records demand of a write. */
export function narrowingReasons(tool: ToolModel, { policy }: Model, { draft, at }: SpecLines): Reason[] {
  const needs = neededCells(tool);
  const ofRecords = [...draft.records.values()].flatMap((record) => {
    const [creates, updates] = (["create", "update"] as const).map((verb) => needs.includes(`${verb}:${record.name}`));
    const ofFields = record.declared.fields.flatMap(({ name, path, spec: { from, onDelete, references } }) => [
      ...(from && creates ? [{ text: `sets ${record.name}.${name} from ${from}`, at: at([...path, "from"]) }] : []),
      ...(onDelete && needs.includes(`delete:${references}`)
        ? [{ text: `${ON_DELETE[onDelete]} ${name} of a ${record.name}`, at: at([...path, "onDelete"]) }]
        : []),
    ]);
    const unique = (creates || updates ? uniqueSets(record) : []).map((names) => {
      const field = record.declared.byName.get(names.join());
      const text = `keeps ${names.map((name) => `${record.name}.${name}`).join(" with ")} unique`;
      return { text, at: at([...(field?.spec.unique ? field : record).path, "unique"]) };
    });
    return [...ofFields, ...unique];
  });
  const asked = `waits for a person to confirm${tool.confirm?.by ? ", in the console" : ""}`;
  return [
    ...rulesOver(policy, tool).map((rule) => ({ text: ruleText(rule), at: at(["permissions", "rules", rule.name]) })),
    ...(tool.confirm ? [{ text: asked, at: at(["tools", tool.name, "confirm"]) }] : []),
    ...ofRecords,
  ];
}
