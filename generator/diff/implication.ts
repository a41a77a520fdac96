import { isDeepStrictEqual } from "node:util";
import type { Operand, RuleEntry, RuleTest } from "../../runtime/definition/rule.js";
import { branchesOf } from "../../runtime/policy/branches.js";
import { comparable, compareValues } from "../../runtime/policy/terms.js";
import type { Schema } from "../../runtime/schema/schema.js";
import { without } from "../model/without.js";

// Whether one set of rules lets through no more than another, for every caller. A yes is certain. A no may be wrong,
// which only makes `diff` report a change that is none.

type Entries = readonly RuleEntry[];

/** What is known of the field or argument that a key names. */
export interface Subject {
  readonly schema: Schema;
  /** A list passes when all its items do, so `in: [a, b]` is then more than "a, or b". */
  readonly isSingle: boolean;
}

export function implies(
  these: readonly RuleTest[],
  those: readonly RuleTest[],
  subjectOf: (key: string) => Subject,
): boolean {
  const apart = (entry: RuleEntry): Entries[] =>
    entry.operator === "in" && subjectOf(entry.key).isSingle
      ? entry.operands.map((operand) => [{ ...entry, operands: [operand] }])
      : [[entry]];
  const meets = (known: Entries, test: RuleTest): boolean =>
    test.some((wanted) => wanted.every((entry) => follows(known, entry, subjectOf(entry.key).schema)));
  const always = (branches: readonly Entries[], test: RuleTest): boolean =>
    branches.every(
      (known) => meets(known, test) || (branchesOf(known.map(apart))?.every((each) => meets(each, test)) ?? false),
    );
  const together = branchesOf(these);
  return those.every(
    (test) => these.some((one) => always(one, test)) || (together !== undefined && always(together, test)),
  );
}

const claimsIn = (entries: Entries): string[] =>
  entries.flatMap(({ operands }) =>
    operands.flatMap((operand) => (typeof operand === "object" && "claim" in operand ? operand.claim : [])),
  );

function follows(known: Entries, wanted: RuleEntry, schema: Schema): boolean {
  // An entry is false for a caller who lacks one of its claims.
  if (without(claimsIn([wanted]), claimsIn(known)).length > 0) return false;
  /** Not a number where the order depends on the caller. */
  const order = (a: Operand, b: Operand): number => {
    if (typeof a === "object" || typeof b === "object") return isDeepStrictEqual(a, b) ? 0 : Number.NaN;
    return compareValues(comparable(schema, a), comparable(schema, b));
  };
  const all = (operator: RuleEntry["operator"]): Entries =>
    known.filter((entry) => entry.key === wanted.key && entry.operator === operator);
  const isEach = (test: (value: Operand) => boolean): boolean => all("in").some(({ operands }) => operands.every(test));
  const isAny = (operator: RuleEntry["operator"], test: (value: Operand) => boolean): boolean =>
    all(operator).some(({ operands }) => operands.some(test));

  if (wanted.operator === "in") return isEach((value) => wanted.operands.some((other) => order(value, other) === 0));
  return wanted.operands.every((bound) => {
    const [below, above] = [(value: Operand) => order(value, bound) < 0, (value: Operand) => order(value, bound) > 0];
    const isSame = (value: Operand): boolean => order(value, bound) === 0;
    if (wanted.operator === "notIn") {
      return (
        isAny("notIn", isSame) ||
        isEach((value) => below(value) || above(value)) ||
        isAny("atMost", below) ||
        isAny("atLeast", above)
      );
    }
    const isWithin = (value: Operand): boolean =>
      isSame(value) || (wanted.operator === "atMost" ? below : above)(value);
    return isEach(isWithin) || isAny(wanted.operator, isWithin);
  });
}
