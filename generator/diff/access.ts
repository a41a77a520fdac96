import type { Cell } from "../../runtime/definition/policy.js";
import { type Call, callsOf, cellsOf, lackedCells, nameOf, neededCells, switchesOver } from "../explain/calls.js";
import type { Model } from "../model/model.js";
import { breaking, type Finding, widening } from "./finding.js";

interface Caller {
  readonly subject: string;
  readonly was: Side["held"];
  readonly now: Side["held"];
  /** An account or a client that is yet to be made has nothing to lose. */
  readonly isNewcomer?: boolean;
}

/** One caller under one of the two specs. */
interface Side {
  readonly model: Model;
  readonly calls: ReadonlyMap<string, Call>;
  /** Unset if there is no such caller. */
  readonly held: readonly Cell[] | undefined;
}

/** Why one side refuses a call that the other allows, under some setting of the switches. */
type Obstacle =
  | { readonly kind: "no-call" | "no-role"; readonly needs: string }
  | { readonly kind: "held" | "needed"; readonly cell: Cell }
  | { readonly kind: "guard" | "default"; readonly name: string };

/** Each call that a role may make under one spec and not under the other. */
export function accessChanges(before: Model, after: Model): Finding[] {
  const [callsBefore, callsAfter] = [callsByName(before), callsByName(after)];
  return callers(before, after).flatMap(({ subject, was, now, isNewcomer }) => {
    const old = { model: before, calls: callsBefore, held: was };
    const next = { model: after, calls: callsAfter, held: now };
    const gained = grouped(next, old, gainedBecause);
    const lost = isNewcomer ? [] : grouped(old, next, lostBecause);
    return [
      ...gained.map(([why, calls]) => widening(subject, `Can now call ${calls}: ${why}.`)),
      ...lost.map(([why, calls]) => breaking(subject, `Can no longer call ${calls}: ${why}.`)),
    ];
  });
}

function callsByName({ tools }: Model): Map<string, Call> {
  return new Map(tools.flatMap(callsOf).map((call) => [nameOf(call), call]));
}

function callers({ policy: old }: Model, { policy: next }: Model): Caller[] {
  const roles = new Set([...Object.keys(next.roles), ...Object.keys(old.roles)]);
  const all = [...roles].map(
    (role): Caller => ({ subject: `role ${role}`, was: cellsOf(old, role), now: cellsOf(next, role) }),
  );
  // Without roles, a caller still reaches the tools that need no cell.
  if (Object.keys(next.roles).length === 0) all.push({ subject: "any caller", was: [], now: [] });
  if (next.defaultRole !== undefined && next.defaultRole !== old.defaultRole) {
    all.push({
      subject: `defaultRole ${next.defaultRole} (was ${old.defaultRole ?? "unset"})`,
      was: cellsOf(old, old.defaultRole),
      now: cellsOf(next, next.defaultRole),
      isNewcomer: true,
    });
  }
  return all;
}

/** The calls that only `allowing` lets through, by the words for why. */
function grouped(allowing: Side, refusing: Side, because: (obstacle: Obstacle) => string[]): [string, string][] {
  const groups = new Map<string, string>();
  for (const [name, call] of allowing.calls) {
    if (!allowing.held || lackedCells(call, allowing.held).length > 0) continue;
    const why = obstacles(call, allowing, refusing).flatMap(because).join(", and ");
    if (why) groups.set(why, groups.has(why) ? `${groups.get(why)}, ${name}` : name);
  }
  return [...groups];
}

/** The owner may have set any switch either way, or left it at its default. */
function obstacles(allowed: Call, allowing: Side, { model, calls, held }: Side): Obstacle[] {
  const call = calls.get(nameOf(allowed));
  if (!call || !held) return [{ kind: call ? "no-role" : "no-call", needs: neededCells(allowed) }];
  const stillGuarding = switchesOver(allowed, allowing.model.policy);
  const switches = [...switchesOver(call, model.policy)].flatMap(([name, isOn]): Obstacle[] => {
    if (!stillGuarding.has(name)) return [{ kind: "guard", name }];
    return !isOn && stillGuarding.get(name) ? [{ kind: "default", name }] : [];
  });
  const cells = lackedCells(call, held).map(
    (cell): Obstacle => ({ kind: allowed.needs.includes(cell) ? "held" : "needed", cell }),
  );
  return [...cells, ...switches];
}

function gainedBecause(obstacle: Obstacle): string[] {
  switch (obstacle.kind) {
    case "no-call":
      return [`the call is new, and needs ${obstacle.needs}`];
    case "no-role":
      return [`the role is new, and the call needs ${obstacle.needs}`];
    case "held":
      return [`it gains ${obstacle.cell}`];
    case "needed":
      return [`${obstacle.cell} is no longer needed`];
    case "guard":
      return [`the switch ${obstacle.name} no longer guards the call`];
    case "default":
      return [`the switch ${obstacle.name} is now on by default`];
  }
}

function lostBecause(obstacle: Obstacle): string[] {
  switch (obstacle.kind) {
    case "no-call":
      // It is reported once, with the tool, and not for each role.
      return [];
    case "no-role":
      return ["the role is removed"];
    case "held":
      return [`it loses ${obstacle.cell}`];
    case "needed":
      return [`${obstacle.cell} is now needed`];
    case "guard":
      return [`the switch ${obstacle.name} now guards the call`];
    case "default":
      return [`the switch ${obstacle.name} is now off by default`];
  }
}
