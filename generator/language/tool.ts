import type { Cell, Needs } from "../../runtime/definition/policy.js";
import { waysOf } from "../../runtime/policy/decide.js";
import type { VerbName } from "../../runtime/policy/verbs.js";
import type { Path } from "../load/tree.js";
import type { RecordNames } from "../model/model.js";
import { TOOL_VERBS, VERB_NAMES } from "../verbs/all-verbs.js";
import { type FieldSet, readFields, type Types } from "./field.js";
import type { DraftRecord } from "./record.js";
import type { Spec } from "./spec.js";
import type { ToolSpec } from "./tool-spec.js";

/** What a tool counts on each of its records for. The checks of a record hold it to these. With `noKey`, it can do without one. */
export type RecordDemands = Partial<Record<"noKey" | "titles" | "searchableText", boolean>>;

export interface DraftTool extends Needs {
  readonly name: string;
  readonly path: Path;
  readonly spec: ToolSpec;
  /** The spec that it is part of. */
  readonly whole: Spec;
  /** Unset unless the tool has exactly one. */
  readonly verb: VerbName | undefined;
  readonly of: RecordNames | undefined;
  /** Whether it names a list of records, and so has a `type` argument. */
  readonly mixed: boolean;
  /** Those of the records that it names which exist. */
  readonly records: readonly DraftRecord[];
  readonly demands?: RecordDemands;
  readonly input: FieldSet | undefined;
  readonly output: FieldSet | undefined;
}

export function readTool(
  name: string,
  whole: Spec,
  records: ReadonlyMap<string, DraftRecord>,
  types: Types,
): DraftTool {
  const [path, spec] = [["tools", name], whole.tools?.[name] as ToolSpec];
  const verbs = VERB_NAMES.filter((verb) => spec[verb] !== undefined);
  const verb = verbs.length === 1 ? verbs[0] : undefined;
  const of = verb && TOOL_VERBS[verb].actsOn?.(spec[verb]);
  const [input, output] = (["input", "output"] as const).map((place) => {
    const written = spec[place];
    if (typeof written === "string") return types.get(written);
    return written && readFields(written, { place, owner: `the ${place} of ${name}`, path: [...path, place] }, types);
  });
  const found = [of ?? []].flat().flatMap((record) => records.get(record) ?? []);
  const tool = { name, path, spec, whole, verb, of, mixed: Array.isArray(of), records: found, input, output };
  return verb ? { ...tool, ...TOOL_VERBS[verb].needs(tool), demands: TOOL_VERBS[verb].demands?.(tool) } : tool;
}

/** Every cell that some call of the tool needs. */
export function neededCells(tool: Needs): Cell[] {
  return waysOf(tool).flatMap(({ needs }) => needs);
}

export function resourceOf(cell: string): string {
  return cell.slice(cell.indexOf(":") + 1);
}
