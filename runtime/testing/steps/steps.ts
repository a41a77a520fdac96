import fc, { type Arbitrary } from "fast-check";
import { fieldsOf } from "../../schema/schema.js";
import type { Actor, Seat } from "../rig/owner.js";
import { isWriting, type Tested, type TestedTool } from "../tested.js";
import { argumentsOf } from "./arguments.js";
import type { Standing } from "./claims.js";

export interface Step {
  readonly actor: Actor;
  readonly tool: TestedTool;
  /** They may hold `Late` values. */
  readonly args: unknown;
  /** Sends each argument that is not text as the text that spells it, as models do. */
  readonly isLoose?: boolean;
  /** Made within the same millisecond as the call before it, so that their rows get equal sort keys. */
  readonly isAtOnce?: boolean;
}

const SEATS: Arbitrary<Seat> = fc.constantFrom<Seat>(0, 0, 0, 1);

/** Callers whom the matrix lets call the tool: each role that may, and any role that has been given every cell. */
export function entitled(tested: Tested, tool: TestedTool): Arbitrary<Actor> {
  const names = [...tested.roles.keys()];
  const able = names.filter((role) => tool.needs.every((cell) => tested.roles.get(role)?.includes(cell)));
  const standings = names.map((role) => (able.includes(role) ? { role } : { role, cells: tested.cells }));
  return fc.tuple(SEATS, fc.constantFrom(...standings)).map(([seat, standing]) => ({ seat, ...standing }));
}

/** Entitled callers, and some with a role as it is or with any cells and switches at all. */
export function anyone(tested: Tested, tool: TestedTool): Arbitrary<Actor> {
  const off = fc.subarray(Object.keys(tested.switches));
  const others = fc.record({
    seat: SEATS,
    role: fc.constantFrom(...tested.roles.keys()),
    off,
    standing:
      fieldsOf(tested.claims).length > 0
        ? fc.constantFrom<Standing | undefined>(undefined, 0, 1, "missing")
        : fc.constant(undefined),
    cells: fc.option(fc.subarray([...tested.cells]), { nil: undefined, freq: 2 }),
  });
  return fc.oneof({ arbitrary: entitled(tested, tool), weight: 4 }, others);
}

export function stepsOf(tested: Tested, tool: TestedTool, actors: typeof entitled = entitled): Arbitrary<Step> {
  const seldom = fc.nat(5).map((number) => number === 5);
  return fc.record({
    actor: actors(tested, tool),
    tool: fc.constant(tool),
    args: argumentsOf(tested, tool),
    isLoose: seldom,
    isAtOnce: seldom,
  });
}

/** Sequences of calls of any of `tools`. */
export function scripts(
  tested: Tested,
  tools: readonly TestedTool[],
  longest: number,
  actors?: typeof entitled,
): Arbitrary<Step[]> {
  if (tools.length === 0) return fc.constant([]);
  return fc.array(anyStep(tested, tools, actors), { maxLength: longest, size: "max" });
}

export function anyStep(
  tested: Tested,
  tools: Tested["tools"] = tested.tools,
  actors?: typeof entitled,
): Arbitrary<Step> {
  return fc.oneof(...tools.map((tool) => stepsOf(tested, tool, actors)));
}

/** Sequences of writes to this tool's records. */
export function writesNear(tested: Tested, tool: TestedTool, longest: number): Arbitrary<Step[]> {
  return scripts(tested, neighbours(tested, tool).filter(isWriting), longest);
}

/** The tools that reach one of this tool's records. */
export function neighbours({ tools }: Tested, tool: TestedTool): TestedTool[] {
  return tools.filter((other) => other === tool || other.records.some((record) => tool.records.includes(record)));
}
