import { switchStates } from "../access/switches.js";
import type { Cell } from "../definition/policy.js";
import type { Tool } from "../definition/tool.js";
import type { Host } from "../host/host.js";
import type { Caller } from "../pipeline/call.js";
import { own, type Values } from "../schema/schema.js";
import { ToolError } from "../tool-error.js";

/** What a caller may do at this moment. */
export interface Grants {
  readonly cells: ReadonlySet<Cell>;
  readonly switchedOff: readonly { readonly name: string; readonly guards: readonly Cell[] }[];
}

export async function grantsOf(host: Host, { cells }: Pick<Caller, "cells">): Promise<Grants> {
  return { cells, switchedOff: (await switchStates(host)).filter(({ isOn }) => !isOn) };
}

/**
 * The one place where the matrix is enforced. It comes before validation, so it takes the arguments as they were
 * sent: where they name no record, any one will do, and the handler keeps to `permittedTypes`.
 */
export function authorize(tool: Tool, args: Values, grants: Grants): void {
  const obstacles = obstaclesTo(tool, args, grants);
  if (obstacles.length > 0) throw new ToolError("forbidden", `${obstacles.join(" ")} Ask the owner to allow it.`);
}

export function canCall(tool: Tool, grants: Grants): boolean {
  return obstaclesTo(tool, {}, grants).length === 0;
}

/** The records of a tool over several that the caller may reach. */
export function permittedTypes({ needsByType = {} }: Tool, grants: Grants): string[] {
  return Object.entries(needsByType)
    .filter(([, cell]) => obstaclesAt(cell, grants).length === 0)
    .map(([type]) => type);
}

function obstaclesTo({ needs = [], needsByType }: Tool, args: Values, grants: Grants): string[] {
  if (!needsByType) return [...new Set(needs.flatMap((cell) => obstaclesAt(cell, grants)))];
  const named = typeof args.type === "string" ? own(needsByType, args.type) : undefined;
  const ways = (named ? [named] : Object.values(needsByType)).map((cell) => obstaclesAt(cell, grants));
  return ways.some((obstacles) => obstacles.length === 0) ? [] : [...new Set(ways.flat())];
}

function obstaclesAt(cell: Cell, { cells, switchedOff }: Grants): string[] {
  const switches = switchedOff.filter(({ guards }) => guards.includes(cell));
  return [
    ...(cells.has(cell) ? [] : [`You lack ${cell}.`]),
    ...switches.map(({ name }) => `The switch ${name} is off.`),
  ];
}
