import type { Policy } from "../definition/policy.js";
import { binds, rowRules } from "./rules.js";

// No index gives the rows of "this or that" in order. So a list under such rules is read as several branches, each a
// plain "this and that" with an index of its own, and their pages are merged.

const MOST_BRANCHES = 16;

/** Every way to take one list from each choice, joined. Nothing if there are too many. */
export function branchesOf<T>(choices: readonly (readonly (readonly T[])[])[]): T[][] | undefined {
  if (choices.reduce((count, { length }) => count * length, 1) > MOST_BRANCHES) return undefined;
  return choices.reduce<T[][]>(
    (branches, choice) => branches.flatMap((branch) => choice.map((list) => [...branch, ...list])),
    [[]],
  );
}

/** For each branch that some caller's list of the record can have: the fields that it matches exactly. */
export function matchedByRules(policy: Pick<Policy, "rules" | "roles">, record: string): string[][] {
  const rules = rowRules(policy, `read:${record}`);
  // A pipe client may have no role, and then every rule binds it.
  const found = ["", ...Object.keys(policy.roles)].flatMap((role) =>
    (branchesOf(rules.filter((rule) => binds(rule, role)).map(({ rows = [] }) => rows)) ?? []).map((entries) =>
      [...new Set(entries.filter(({ operator }) => operator === "in").map(({ key }) => key))].sort().join(" "),
    ),
  );
  return [...new Set(found)].sort().flatMap((names) => (names ? [names.split(" ")] : []));
}
