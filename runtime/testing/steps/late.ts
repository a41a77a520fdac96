import { isValues, type Values } from "../../schema/schema.js";
import type { Viewer } from "../oracle/rules.js";
import type { Canaries } from "../rig/canaries.js";
import type { RawRow } from "../rig/rows.js";

/** How things stand when a call is about to be made. */
export interface Moment extends Viewer {
  readonly rows: readonly RawRow[];
  readonly canaries: Canaries;
  /** The `type` argument of a tool over several records. */
  readonly type?: unknown;
}

/** A generated value that depends on earlier calls, such as the id of a row that one of them made. */
export class Late {
  constructor(readonly resolve: (moment: Moment) => unknown) {}
}

export function resolved(value: unknown, moment: Moment): unknown {
  if (value instanceof Late) return value.resolve(moment);
  if (Array.isArray(value)) return value.map((item) => resolved(item, moment));
  if (!isValues(value)) return value;
  const entries = Object.entries(value).map(([name, inner]) => [name, resolved(inner, moment)]);
  return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined)) as Values;
}

/** Counts from the newest, so that a shrunk choice is the row that the last call made. */
export function chosen<T>(
  all: readonly T[],
  index: number,
  isCandidate: (each: T) => unknown = () => true,
): T | undefined {
  const candidates = all.filter(isCandidate);
  return candidates.at(-1 - (index % candidates.length));
}
