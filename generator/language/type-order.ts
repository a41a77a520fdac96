import { isReservedType, readFields, withOwnSets } from "./field.js";
import type { FieldsSpec } from "./field-spec.js";

export interface TypeOrder {
  /** Each comes after the types that it uses. */
  readonly ordered: readonly string[];
  /** Those that are recursive, or use one that is. */
  readonly stuck: readonly string[];
  readonly cycles: readonly (readonly string[])[];
}

/** Sorts without recursion, so that a long chain of types cannot exhaust the stack. */
export function orderTypes(types: Readonly<Record<string, FieldsSpec>>): TypeOrder {
  const waiting = new Map(Object.keys(types).map((name) => [name, new Set<string>()]));
  const users = new Map(Object.keys(types).map((name) => [name, new Set<string>()]));
  for (const [name, fields] of Object.entries(types)) {
    const sets = withOwnSets(readFields(fields, { place: "type", owner: name, path: [] }, new Map()));
    for (const { typeName: used } of sets.flatMap((set) => set.fields)) {
      if (used === undefined || isReservedType(used) || !waiting.has(used)) continue;
      waiting.get(name)?.add(used);
      users.get(used)?.add(name);
    }
  }
  const ordered = [...waiting].filter(([, uses]) => uses.size === 0).map(([name]) => name);
  for (const name of ordered) {
    waiting.delete(name);
    for (const user of users.get(name) ?? []) {
      const uses = waiting.get(user);
      if (uses?.delete(name) && uses.size === 0) ordered.push(user);
    }
  }
  return { ordered, stuck: [...waiting.keys()], cycles: findCycles(waiting) };
}

/** Every type that is left waits for another, so following the first of them always comes round. */
function findCycles(waiting: ReadonlyMap<string, ReadonlySet<string>>): string[][] {
  const cycles: string[][] = [];
  const seen = new Set<string>();
  for (const start of waiting.keys()) {
    const trail: string[] = [];
    let name = start;
    while (!seen.has(name)) {
      seen.add(name);
      trail.push(name);
      [name = start] = waiting.get(name) ?? [];
    }
    if (trail.includes(name)) cycles.push(trail.slice(trail.indexOf(name)));
  }
  return cycles;
}
