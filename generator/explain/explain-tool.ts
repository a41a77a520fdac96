import type { Cell, Verb } from "../../runtime/definition/policy.js";
import { obstaclesOn, switchesOver } from "../../runtime/policy/decide.js";
import { cellsOf } from "../../runtime/policy/roles.js";
import { binds } from "../../runtime/policy/rules.js";
import { writtenName } from "../language/source-spec.js";
import { resourceOf } from "../language/tool.js";
import type { Model, ToolModel } from "../model/model.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";
import type { Explanation, Reason, RoleDecision } from "./explanation.js";
import { narrowingReasons } from "./narrowing.js";
import { requestRules } from "./request-rules.js";
import { rulesOver } from "./rule-words.js";
import { seenFields } from "./seen-fields.js";
import type { SpecLines } from "./spec-lines.js";
import { needsText, type ToolWay, toolWays } from "./ways.js";

export function explainTool(tool: ToolModel, roles: readonly string[], model: Model, lines: SpecLines): Explanation {
  const ways = toolWays(tool);
  const callers = roles.flatMap((role) => ways.map((way) => decision(way, role, model, lines)));
  const holders = ({ type }: ToolWay): string[] =>
    callers.flatMap((caller) => (caller.type === type && caller.lacks.length === 0 ? caller.role : []));
  return {
    tool: tool.name,
    rules: [
      ...rulesOf(tool, ways, model, lines),
      ...narrowingReasons(tool, model, lines),
      ...requestRules(tool, model, lines),
    ],
    callers,
    fields: ways.flatMap((way) => seenFields(way, holders(way), model, lines)),
  };
}

function rulesOf(tool: ToolModel, ways: ToolWay[], { records }: Model, lines: SpecLines): Reason[] {
  const verb = TOOL_VERBS[tool.action.verb];
  const needs = ways.map(needsText).join(" or ");
  const resources = new Set(ways.flatMap((way) => way.needs.map(resourceOf)));
  const rows = records
    .filter((record) => resources.has(record.name))
    .map((record) => ({
      text: record.owned
        ? `reaches the caller's own ${record.name} rows`
        : `reaches ${record.name} rows, which all accounts share`,
      at: lines.at(["records", record.name, record.table ? "ownerField" : "owned"]),
    }));
  const places = records.flatMap(({ name, table }) =>
    resources.has(name) && table?.source
      ? {
          text: `finds ${name} in ${writtenName(table)} of the source ${table.source}`,
          at: lines.at(["records", name, "source"]),
        }
      : [],
  );
  return [
    { text: `needs ${needs}`, at: lines.at(["tools", tool.name, verb.needsKey ?? tool.action.verb]) },
    ...rows,
    ...places,
    ...(verb.explain?.(tool, lines) ?? []),
  ];
}

function decision(way: ToolWay, role: string, { policy }: Model, lines: SpecLines): RoleDecision {
  const switchedOff = Object.keys(policy.switches).filter((name) => !policy.switches[name]?.default);
  const { cells: lacks, switches: off } = obstaclesOn(policy, way.needs, { cells: cellsOf(policy, role), switchedOff });
  const switches = switchesOver(policy, way.needs).map((name) => ({ name, default: !off.includes(name) }));
  const ofCells = (lacks.length > 0 ? lacks : way.needs).map((cell) => ({
    text: `${lacks.length > 0 ? "lacks" : "holds"} ${cell}`,
    at: grantLine(role, cell, lines),
  }));
  const ofSwitches = (lacks.length > 0 ? [] : switches).map(({ name, default: isOn }) => ({
    text: `the switch ${name} is ${isOn ? "on" : "off"} by default`,
    at: lines.at(["permissions", "switches", name, "default"]),
  }));
  const free =
    way.needs.length === 0 ? [{ text: "needs no cell", at: lines.at(["tools", way.tool.name, "needs"]) }] : [];
  const ofRules = rulesOver(policy, { name: way.tool.name, needs: way.needs })
    .filter((rule) => lacks.length === 0 && binds(rule, role))
    .map(({ name }) => ({ text: `is held to the rule ${name}`, at: lines.at(["permissions", "rules", name]) }));
  const allowed = lacks.length === 0 && off.length === 0;
  return { role, type: way.type, allowed, lacks, switches, reasons: [...free, ...ofCells, ...ofSwitches, ...ofRules] };
}

/** The item that grants the cell, or else the list or the role where it would be added. */
function grantLine(role: string, cell: Cell, { draft, at }: SpecLines): string {
  const verb = cell.slice(0, cell.indexOf(":")) as Verb;
  const granted = draft.spec.permissions?.roles?.[role]?.[verb];
  return at(["permissions", "roles", role, verb, Array.isArray(granted) ? granted.indexOf(resourceOf(cell)) : -1]);
}
