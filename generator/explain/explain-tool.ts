import type { Cell, Verb } from "../../runtime/definition/policy.js";
import { resourceOf } from "../language/tool.js";
import type { Model, ToolModel } from "../model/model.js";
import { type Call, callsOf, cellsOf, lackedCells, neededCells, switchesOver } from "./calls.js";
import type { Explanation, Reason, Verdict } from "./explanation.js";
import { requestRules } from "./request-rules.js";
import { seenFields } from "./seen-fields.js";
import type { SpecLines } from "./spec-lines.js";

export function explainTool(tool: ToolModel, roles: readonly string[], model: Model, lines: SpecLines): Explanation {
  const calls = callsOf(tool);
  const callers = roles.flatMap((role) => calls.map((call) => verdict(call, role, model, lines)));
  const holders = ({ type }: Call): string[] =>
    callers.flatMap((caller) => (caller.type === type && caller.lacks.length === 0 ? caller.role : []));
  return {
    tool: tool.name,
    rules: [...rulesOf(tool, calls, model, lines), ...requestRules(tool, model, lines)],
    callers,
    fields: calls.flatMap((call) => seenFields(call, holders(call), model, lines)),
  };
}

function rulesOf({ name, action, external }: ToolModel, calls: Call[], { records }: Model, lines: SpecLines): Reason[] {
  const needs = calls.map(neededCells).join(" or ");
  const resources = new Set(calls.flatMap((call) => call.needs.map(resourceOf)));
  const rows = records
    .filter((record) => resources.has(record.name))
    .map((record) => ({
      text: record.owned
        ? `reaches the caller's own ${record.name} rows`
        : `reaches ${record.name} rows, which all accounts share`,
      at: lines.at(["records", record.name, record.table ? "ownerField" : "owned"]),
    }));
  return [
    { text: `needs ${needs}`, at: lines.at(["tools", name, action.verb === "handler" ? "needs" : action.verb]) },
    ...rows,
    ...(external ? [{ text: "calls other services", at: lines.at(["tools", name, "external"]) }] : []),
  ];
}

function verdict(call: Call, role: string, { policy }: Model, lines: SpecLines): Verdict {
  const lacks = lackedCells(call, cellsOf(policy, role) ?? []);
  const switches = [...switchesOver(call, policy)].map(([name, isOn]) => ({ name, default: isOn }));
  const ofCells = (lacks.length > 0 ? lacks : call.needs).map((cell) => ({
    text: `${lacks.length > 0 ? "lacks" : "holds"} ${cell}`,
    at: grantLine(role, cell, lines),
  }));
  const ofSwitches = (lacks.length > 0 ? [] : switches).map(({ name, default: isOn }) => ({
    text: `the switch ${name} is ${isOn ? "on" : "off"} by default`,
    at: lines.at(["permissions", "switches", name, "default"]),
  }));
  const free =
    call.needs.length === 0 ? [{ text: "needs no cell", at: lines.at(["tools", call.tool.name, "needs"]) }] : [];
  const allowed = lacks.length === 0 && switches.every(({ default: isOn }) => isOn);
  return { role, type: call.type, allowed, lacks, switches, reasons: [...free, ...ofCells, ...ofSwitches] };
}

/** The item that grants the cell, or else the list or the role where it would be added. */
function grantLine(role: string, cell: Cell, { draft, at }: SpecLines): string {
  const verb = cell.slice(0, cell.indexOf(":")) as Verb;
  const granted = draft.spec.permissions?.roles?.[role]?.[verb];
  return at(["permissions", "roles", role, verb, Array.isArray(granted) ? granted.indexOf(resourceOf(cell)) : -1]);
}
