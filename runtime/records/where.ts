import type { RecordDefinition } from "../definition/record.js";
import { OPERATORS } from "../policy/rules.js";
import type { Comparison } from "../schema/comparison.js";
import type { Scalar, Values } from "../schema/schema.js";
import { isValues, own } from "../schema/schema.js";
import type { Access } from "./access.js";
import { reading } from "./access.js";
import { visibleRows } from "./row.js";
import { filtered, inColumns } from "./row-filter.js";

/** What `where` asks for. `nameOf` may refuse a field. Every value is a literal, whatever it begins with. */
export function comparisonsOf(where: Values = {}, nameOf = (name: string): string => name): Comparison[] {
  return Object.entries(where).flatMap(([name, wanted]) => {
    // A Date has no entries, and so would ask for nothing.
    const isMap = isValues(wanted) && [Object.prototype, null].includes(Object.getPrototypeOf(wanted));
    const tests = Object.entries(isMap ? wanted : { equals: wanted });
    return tests.flatMap(([word, value]): Comparison[] => {
      if (value === undefined) return [];
      const operator = isMap ? own(OPERATORS, word) : "=";
      const isPlain = [value].flat().every((each) => typeof each !== "object" || each === null);
      if (operator && isPlain && operator.endsWith("in") === Array.isArray(value))
        return [[nameOf(name), operator, value as Scalar]];
      throw new TypeError(`where.${name} takes a value, a list under in or notIn, or a value under atLeast or atMost.`);
    });
  });
}

export function countRows(
  access: Access,
  record: RecordDefinition,
  comparisons: readonly Comparison[],
): Promise<number> {
  return reading(access, record, async (db) => {
    const rows = filtered(visibleRows(access, db, record), [
      inColumns(access.recordStore, record, [comparisons], true),
    ]);
    return Number((await rows.select(({ fn }) => fn.countAll().as("count")).executeTakeFirstOrThrow()).count);
  });
}
