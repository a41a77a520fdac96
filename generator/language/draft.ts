import { TOOL_VERBS } from "../verbs/all-verbs.js";
import { type FieldSet, readFields, type Types, withOwnSets } from "./field.js";
import { type DraftRecord, readRecord } from "./record.js";
import { type DraftRule, readRule } from "./rule.js";
import type { Spec } from "./spec.js";
import { type DraftTool, neededCells, readTool, resourceOf } from "./tool.js";
import { orderTypes } from "./type-order.js";

/** A spec with its names looked up, which may still hold mistakes. The checks and the model both read this. */
export interface Draft {
  readonly spec: Spec;
  /** Each comes after the types that it uses. Recursive ones are left out. */
  readonly types: Types;
  readonly typeCycles: readonly (readonly string[])[];
  readonly records: ReadonlyMap<string, DraftRecord>;
  readonly tools: readonly DraftTool[];
  readonly config: FieldSet | undefined;
  readonly claims: FieldSet | undefined;
  readonly rules: readonly DraftRule[];
  /** Every map of fields in the spec, also those inside a field. */
  readonly fieldSets: readonly FieldSet[];
  /** The rows of the matrix. */
  readonly resources: readonly string[];
}

export function readDraft(spec: Spec): Draft {
  const { ordered, stuck, cycles } = orderTypes(spec.types ?? {});
  const types = new Map<string, FieldSet>();
  const readType = (name: string): FieldSet =>
    readFields(spec.types?.[name] ?? {}, { place: "type", owner: `the type ${name}`, path: ["types", name] }, types);
  for (const name of ordered) types.set(name, readType(name));

  const records = new Map(
    Object.entries(spec.records ?? {}).map(([name, record]) => [name, readRecord(name, record, types)]),
  );
  const tools = Object.keys(spec.tools ?? {}).map((name) => readTool(name, spec, records, types));
  const settings = spec.server?.config;
  const config =
    settings && readFields(settings, { place: "config", owner: "the config", path: ["server", "config"] }, types);
  const touched = new Set(tools.flatMap(neededCells).map(resourceOf));
  const { claims: known, rules = {}, resources: stated } = spec.permissions ?? {};
  const claims =
    known && readFields(known, { place: "claims", owner: "the claims", path: ["permissions", "claims"] }, types);
  const named = tools
    .filter(({ verb }) => verb && TOOL_VERBS[verb].namesResources)
    .flatMap(neededCells)
    .map(resourceOf);
  const resources = stated ?? [...new Set([...[...records.keys()].filter((name) => touched.has(name)), ...named])];
  return {
    spec,
    types,
    typeCycles: cycles,
    records,
    tools,
    config,
    claims,
    rules: Object.entries(rules).map(([name, rule]) => readRule(name, rule, resources)),
    fieldSets: [
      ...types.values(),
      ...stuck.map(readType),
      ...[...records.values()].map((record) => record.declared),
      ...tools.flatMap(({ input, output }) =>
        [input ?? [], output ?? []].flat().filter(({ place }) => place !== "type"),
      ),
      ...(config ? [config] : []),
      ...(claims ? [claims] : []),
    ].flatMap(withOwnSets),
    resources,
  };
}
