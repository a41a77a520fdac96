import type { Policy } from "../../runtime/definition/policy.js";
import { matchedByRules } from "../../runtime/policy/branches.js";
import type { DraftRecord } from "../language/record.js";
import { uniqueSets } from "../language/record.js";
import type { RecordModel } from "./model.js";

type Index = readonly string[];

/** MySQL's key has room for no more beside the order. */
const MOST_MATCHED = 2;

/** MySQL takes 64 for a table, and the store has a few of its own. A list that lacks its index is only slower. */
const MOST_INDEXES = 60;

/**
 * The indexes that a record's tools want, one for each of their orders in each branch of its rules on reading, and those
 * by which `unique` and `onDelete` find rows.
 */
export function withRuleIndexes(
  record: DraftRecord,
  ofTools: readonly Index[],
  policy: Policy,
): Pick<RecordModel, "indexes" | "matched"> {
  const branches = matchedByRules(policy, record.name).map((names) => narrowest(record, names));
  const orders = new Set(ofTools.flatMap((index) => index.slice(-1)));
  const wanted = [...orders].flatMap((order) =>
    branches.map((names) => [...names.filter((name) => name !== order), order]),
  );
  const referring = record.declared.fields.flatMap(({ name, spec, lists }) =>
    spec.onDelete && lists === 0 ? [[name]] : [],
  );
  const lookUps = [...uniqueSets(record), ...referring].map((names) => narrowest(record, names));
  const found = lookUps.map((names) => [...names, "createdAt"]);
  const all = new Map([...ofTools, ...found, ...wanted].map((index) => [index.join(" "), index]));
  const matched = [...new Set([...branches, ...lookUps].flat())].sort();
  return {
    indexes: [...all.values()].slice(0, Math.max(MOST_INDEXES, ofTools.length)),
    matched: matched.length > 0 ? matched : undefined,
  };
}

/** Where not all fit, a field with few values is the one to leave out. The key needs no index of ours. */
function narrowest({ columns, key }: DraftRecord, names: readonly string[]): string[] {
  if (names.includes(key.name)) return [];
  const breadth = (name: string): number => {
    const field = columns.get(name);
    return field?.typeName === "boolean" ? 2 : Number(field?.spec.enum !== undefined);
  };
  return names
    .toSorted((a, b) => breadth(a) - breadth(b))
    .slice(0, MOST_MATCHED)
    .sort();
}
