import fc from "fast-check";
import { VERBS } from "../../definition/policy.js";
import type { RecordDefinition } from "../../definition/record.js";
import type { Schema, Values } from "../../schema/schema.js";
import { fieldsOf, own, pick } from "../../schema/schema.js";
import { findMistakes } from "../../schema/validator.js";
import { validValues } from "../inputs/valid-values.js";
import { mapped } from "../oracle/fields.js";
import type { TestedRule } from "../oracle/rules.js";
import { rowSchemaOf, rulesOnArguments, rulesOnRows, valueAt } from "../oracle/rules.js";
import type { RawRow } from "../rig/rows.js";
import type { Tested } from "../tested.js";
import { oneInput } from "../tested.js";
import { fitsColumn, tableValues } from "./table-values.js";

/** Whose claims a caller has: the first seat's, the second's, none, or the first seat's in a form that does not fit. */
export type Standing = 0 | 1 | "missing" | "unfit";

const PLAIN = ["north", "south", "east", 5, 20, 7, "5.5", "20", "7.25", true, false];

/** A field or an argument that a claim meets, and the record whose ids it holds, if it holds any. */
type Subject = readonly [field: Schema, target?: string, column?: readonly [RecordDefinition, string]];

const pools = new WeakMap<Schema, unknown[]>();

/** What the owner sets. The values fit the fields that rules compare them with, so that rows can be on either side. */
export function givenClaims(tested: Tested, standing: Standing, rows: readonly RawRow[]): Values {
  if (standing === "missing") return {};
  return mapped(tested.claims.properties, (claim, name) => {
    const subjects = subjectsOf(tested, name);
    const [, target] = subjects.find(([, each]) => each) ?? [];
    const ids = rows.filter(({ record, isDeleted }) => record.name === target && !isDeleted).map(({ id }) => id);
    const pool = ids.length > 0 ? ids : poolOf(claim, subjects);
    const value = pool[(standing === 1 ? 1 : 0) % pool.length];
    if (standing === "unfit") return claim.items ? value : [value];
    return claim.items ? [value, ...pool.slice(2, 3)].slice(0, claim.maxItems) : value;
  });
}

export function fittingOf({ claims }: Tested, given: Values): Values {
  return pick(
    given,
    fieldsOf(claims).flatMap(([name, claim]) => (fitsField(claim, own(given, name)) ? name : [])),
  );
}

export function fitsField(field: Schema, value: unknown): boolean {
  return findMistakes(field, value, "in").length === 0;
}

function poolOf(claim: Schema, subjects: readonly Subject[]): unknown[] {
  const known = pools.get(claim);
  if (known) return known;
  const schemas = [claim.items ?? claim, ...subjects.map(([field]) => field)];
  const sampled = schemas.flatMap((schema) => fc.sample(validValues(schema), { seed: 0, numRuns: 20 }));
  const columns = subjects.flatMap(([field, , column]) => (column?.[0].table ? [[field, ...column] as const] : []));
  const held = columns.flatMap(([field, record, key]) =>
    fc.sample(tableValues(record, key, field, fc.constant("north")), { seed: 0, numRuns: 9 }),
  );
  const own = [...new Set([...PLAIN, ...held, ...sampled])].filter((value) => fitsField(schemas[0] as Schema, value));
  const shared = own.filter(
    (value) =>
      schemas.every((schema) => fitsField(schema, schema.format === "decimal" ? String(value) : value)) &&
      columns.every(([, record, key]) => fitsColumn(record, key, value)),
  );
  pools.set(claim, shared.length > 0 ? shared : own);
  return poolOf(claim, subjects);
}

function subjectsOf({ records, tools, rules }: Tested, claim: string): Subject[] {
  const keysIn = (some: readonly TestedRule[]): string[] =>
    some.flatMap(({ test }) =>
      test.flat().flatMap(({ key, operands }) => (operands.includes(`$claims.${claim}`) ? key : [])),
    );
  return [
    ...records.flatMap((record) => {
      const filled = fieldsOf(record.fields).flatMap(([name, { from }]) =>
        from && "claim" in from && from.claim === claim ? name : [],
      );
      return [...keysIn(rulesOnRows(rules, record.name, ...VERBS)), ...filled].map((key): Subject => {
        const [, field] = valueAt(rowSchemaOf(record), {}, key);
        return [field, key === record.key && !record.keys ? record.name : field.references, [record, key]];
      });
    }),
    ...tools.flatMap((tool) =>
      keysIn(rulesOnArguments(rules, tool)).map((key): Subject => [valueAt(oneInput(tool), {}, key)[1]]),
    ),
  ];
}
