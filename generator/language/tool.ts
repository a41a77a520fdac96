import type { Cell } from "../../runtime/definition/policy.js";
import type { Path } from "../load/tree.js";
import { type Field, type FieldSet, readFields, type Types } from "./field.js";
import { type DraftRecord, whyUnwritable } from "./record.js";
import { TOOL_VERBS, type ToolSpec, type ToolVerb } from "./tool-spec.js";

export const DEFAULT_ORDER = "-createdAt";

export interface DraftTool {
  readonly name: string;
  readonly path: Path;
  readonly spec: ToolSpec;
  /** Unset unless the tool has exactly one. */
  readonly verb: ToolVerb | undefined;
  /** Whether it names a list of records, and so has a `type` argument. */
  readonly mixed: boolean;
  /** Those of the records that it names which exist. */
  readonly records: readonly DraftRecord[];
  readonly input: FieldSet | undefined;
  readonly output: FieldSet | undefined;
}

export function readTool(
  name: string,
  spec: ToolSpec,
  records: ReadonlyMap<string, DraftRecord>,
  types: Types,
): DraftTool {
  const path = ["tools", name];
  const verbs = TOOL_VERBS.filter((verb) => spec[verb] !== undefined);
  const verb = verbs.length === 1 ? verbs[0] : undefined;
  const subject = verb && verb !== "handler" ? spec[verb] : undefined;
  const side = (place: "input" | "output"): FieldSet | undefined =>
    spec[place] && readFields(spec[place], { place, owner: `the ${place} of ${name}`, path: [...path, place] }, types);
  return {
    name,
    path,
    spec,
    verb,
    mixed: Array.isArray(subject),
    records: [subject ?? []].flat().flatMap((record) => records.get(record) ?? []),
    input: side("input"),
    output: side("output"),
  };
}

/** The cell that a tool which is not a handler needs for one of its records. */
export function cellFor({ verb }: DraftTool, record: DraftRecord): Cell {
  return `${verb === "create" || verb === "update" || verb === "delete" ? verb : "read"}:${record.name}`;
}

/** The cells of a handler's `needs`, or one for each record of any other tool. */
export function cellsOf(tool: DraftTool): readonly Cell[] {
  if (tool.verb === "handler") return (tool.spec.needs ?? []) as readonly Cell[];
  return tool.records.map((record) => cellFor(tool, record));
}

export function resourceOf(cell: string): string {
  return cell.slice(cell.indexOf(":") + 1);
}

/** The fields that a create or an update takes. */
export function writtenFields(tool: DraftTool, record: DraftRecord): Field[] {
  const named = tool.spec.fields?.flatMap((name) => record.columns.get(name) ?? []) ?? record.declared.fields;
  return named.filter((field) => !whyUnwritable(record, field, tool.verb === "create" ? "create" : "update"));
}

export function pageOf({ spec: { page } }: DraftTool): { readonly default: number; readonly max: number } {
  const max = page?.max ?? Math.max(100, page?.default ?? 0);
  return { default: page?.default ?? Math.min(20, max), max };
}

export function orderField({ spec }: DraftTool): string {
  return (spec.order ?? DEFAULT_ORDER).replace(/^-/, "");
}
