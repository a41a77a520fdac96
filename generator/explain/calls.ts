import type { Cell, Policy } from "../../runtime/definition/policy.js";
import type { ToolModel } from "../model/model.js";

/** What the matrix decides on: a tool, or one `type` of a tool over several records. */
export interface Call {
  readonly tool: ToolModel;
  readonly type?: string;
  /** The record that it acts on, unless a handler does the work. */
  readonly record?: string;
  readonly needs: readonly Cell[];
}

export function callsOf(tool: ToolModel): Call[] {
  const { action, needs = [], needsByType } = tool;
  if (!needsByType) return [{ tool, needs, ...(action.verb !== "handler" && { record: String(action.of) }) }];
  return Object.entries(needsByType).map(([type, cell]) => ({ tool, type, record: type, needs: [cell] }));
}

export function nameOf({ tool, type }: Call): string {
  return type === undefined ? tool.name : `${tool.name} (type ${type})`;
}

export function neededCells({ needs }: Call): string {
  return needs.join(" and ") || "no cell";
}

/** The cells of a role, or nothing if the policy has no such role. */
export function cellsOf({ roles }: Policy, role: string | undefined): readonly Cell[] | undefined {
  return role !== undefined && Object.hasOwn(roles, role) ? roles[role] : undefined;
}

export function lackedCells({ needs }: Call, held: readonly Cell[]): Cell[] {
  return needs.filter((cell) => !held.includes(cell));
}

/** The switches that must be on, each with whether it is by default. */
export function switchesOver({ needs }: Call, { switches }: Policy): Map<string, boolean> {
  const guarding = Object.entries(switches).filter(([, { guards }]) => needs.some((cell) => guards.includes(cell)));
  return new Map(guarding.map(([name, { default: isOn }]) => [name, isOn]));
}
