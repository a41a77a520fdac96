import type { Cell, Policy } from "../../runtime/definition/policy.js";
import { obstaclesOn, switchesOver } from "../../runtime/policy/decide.js";
import { cellsOf, hasRole } from "../../runtime/policy/roles.js";
import { needsText, type ToolWay, toolWays } from "../explain/ways.js";
import type { Model } from "../model/model.js";
import { breaking, type DiffFinding, widening } from "./finding.js";

interface ComparedRole {
  readonly subject: string;
  readonly was: RoleInSpec["held"];
  readonly now: RoleInSpec["held"];
  /** An account or a client that is yet to be made has nothing to lose. */
  readonly isNewcomer?: boolean;
}

/** One caller under one of the two specs. */
interface RoleInSpec {
  readonly model: Model;
  readonly calls: ReadonlyMap<string, ToolWay>;
  /** Unset if there is no such caller. */
  readonly held: ReadonlySet<Cell> | undefined;
}

/** Why one side refuses a call that the other allows: as it reads if the new spec allows it, and if the old one did. */
type Cause = readonly [gained: string, lost?: string];

/** Each call that a role may make under one spec and not under the other. */
export function accessChanges(before: Model, after: Model): DiffFinding[] {
  const [callsBefore, callsAfter] = [callsByName(before), callsByName(after)];
  return callers(before, after).flatMap(({ subject, was, now, isNewcomer }) => {
    const old = { model: before, calls: callsBefore, held: was };
    const next = { model: after, calls: callsAfter, held: now };
    const gained = grouped(next, old, ([gained]) => gained);
    const lost = isNewcomer ? [] : grouped(old, next, ([, lost]) => lost ?? []);
    return [
      ...gained.map(([why, calls]) => widening(subject, `Can now call ${calls}: ${why}.`)),
      ...lost.map(([why, calls]) => breaking(subject, `Can no longer call ${calls}: ${why}.`)),
    ];
  });
}

function callsByName({ tools }: Model): Map<string, ToolWay> {
  return new Map(tools.flatMap(toolWays).map((call) => [call.name, call]));
}

function heldBy(policy: Policy, role: string | undefined): RoleInSpec["held"] {
  return hasRole(policy, role) ? cellsOf(policy, role) : undefined;
}

function lacked({ needs }: ToolWay, { policy }: Model, cells: ReadonlySet<Cell>): readonly Cell[] {
  return obstaclesOn(policy, needs, { cells, switchedOff: [] }).cells;
}

function callers({ policy: old }: Model, { policy: next }: Model): ComparedRole[] {
  const roles = new Set([...Object.keys(next.roles), ...Object.keys(old.roles)]);
  const all = [...roles].map(
    (role): ComparedRole => ({ subject: `role ${role}`, was: heldBy(old, role), now: heldBy(next, role) }),
  );
  // Without roles, a caller still reaches the tools that need no cell.
  if (Object.keys(next.roles).length === 0) all.push({ subject: "any caller", was: new Set(), now: new Set() });
  if (next.defaultRole !== undefined && next.defaultRole !== old.defaultRole) {
    all.push({
      subject: `defaultRole ${next.defaultRole} (was ${old.defaultRole ?? "unset"})`,
      was: heldBy(old, old.defaultRole),
      now: heldBy(next, next.defaultRole),
      isNewcomer: true,
    });
  }
  return all;
}

/** The calls that only `allowing` lets through, by the words for why. */
function grouped(
  allowing: RoleInSpec,
  refusing: RoleInSpec,
  because: (cause: Cause) => string | never[],
): [string, string][] {
  const groups = new Map<string, string>();
  for (const [name, call] of allowing.calls) {
    if (!allowing.held || lacked(call, allowing.model, allowing.held).length > 0) continue;
    const why = causes(call, allowing, refusing).flatMap(because).join(", and ");
    if (why) groups.set(why, groups.has(why) ? `${groups.get(why)}, ${name}` : name);
  }
  return [...groups];
}

/** The owner may have set any switch either way, or left it at its default. */
function causes(allowed: ToolWay, allowing: RoleInSpec, { model, calls, held }: RoleInSpec): Cause[] {
  const call = calls.get(allowed.name);
  // A call that is gone is reported once, with the tool, and not for each role.
  if (!call) return [[`the call is new, and needs ${needsText(allowed)}`]];
  if (!held) return [[`the role is new, and the call needs ${needsText(allowed)}`, "the role is removed"]];
  const [{ policy }, other] = [model, allowing.model.policy];
  const cells = lacked(call, model, held).map((cell): Cause => {
    if (allowed.needs.includes(cell)) return [`it gains ${cell}`, `it loses ${cell}`];
    return [`${cell} is no longer needed`, `${cell} is now needed`];
  });
  const switches = switchesOver(policy, call.needs).flatMap((name): Cause[] => {
    if (!switchesOver(other, allowed.needs).includes(name))
      return [[`the switch ${name} no longer guards the call`, `the switch ${name} now guards the call`]];
    if (policy.switches[name]?.default || !other.switches[name]?.default) return [];
    return [[`the switch ${name} is now on by default`, `the switch ${name} is now off by default`]];
  });
  return [...cells, ...switches];
}
