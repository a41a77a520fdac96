import type { Cell, Needs, Policy } from "../definition/policy.js";
import { own } from "../schema/schema.js";

/** What a caller may do at one moment. */
export interface Grants {
  readonly cells: ReadonlySet<Cell>;
  /** The names of the switches that are off. */
  readonly switchedOff: readonly string[];
}

/** What the matrix decides on: a tool, or one `type` of a tool over several records. */
export interface Way {
  readonly type?: string;
  readonly needs: readonly Cell[];
}

/** Why a call may not go on. With nothing in either list, it may. */
export interface Obstacles {
  readonly cells: readonly Cell[];
  readonly switches: readonly string[];
}

type Switches = Pick<Policy, "switches">;

export function waysOf({ needs = [], needsByType }: Needs): Way[] {
  return needsByType ? Object.entries(needsByType).map(([type, cell]) => ({ type, needs: [cell] })) : [{ needs }];
}

/** The switches that must be on for these cells to count. */
export function switchesOver({ switches }: Switches, needs: readonly Cell[]): string[] {
  return Object.keys(switches).filter((name) => switches[name]?.guards.some((cell) => needs.includes(cell)));
}

export function obstaclesOn(policy: Switches, needs: readonly Cell[], { cells, switchedOff }: Grants): Obstacles {
  return {
    cells: needs.filter((cell) => !cells.has(cell)),
    switches: switchedOff.length === 0 ? [] : switchesOver(policy, needs).filter((name) => switchedOff.includes(name)),
  };
}

/** The ways of calling a tool that are open to a caller. */
export function openWays(policy: Switches, tool: Needs, grants: Grants): Way[] {
  return waysOf(tool).filter(({ needs }) => {
    const { cells, switches } = obstaclesOn(policy, needs, grants);
    return cells.length === 0 && switches.length === 0;
  });
}

/**
 * The one decision on a call: what stands in its way, or nothing if it is allowed. Where `type` names no record of a
 * tool over several, any one will do, and the action keeps to the open ways.
 */
export function decide(policy: Switches, tool: Needs, type: unknown, grants: Grants): Obstacles | undefined {
  const named = typeof type === "string" ? own(tool.needsByType, type) : undefined;
  const asked = named ? { needs: [named] } : tool;
  if (openWays(policy, asked, grants).length > 0) return undefined;
  return obstaclesOn(policy, [...new Set(waysOf(asked).flatMap(({ needs }) => needs))], grants);
}

export function holdsCell(policy: Switches, cell: Cell, grants: Grants): boolean {
  return openWays(policy, { needs: [cell] }, grants).length > 0;
}

/** A tool with no need to go by may change anything at its service. */
export function onlyReads(tool: Needs & { readonly external?: boolean }): boolean {
  const cells = waysOf(tool).flatMap(({ needs }) => needs);
  return cells.every((cell) => cell.startsWith("read:")) && (cells.length > 0 || !tool.external);
}
