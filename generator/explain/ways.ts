import { type Way, waysOf } from "../../runtime/policy/decide.js";
import { reachedFields } from "../../runtime/policy/fields.js";
import type { RecordModel, ToolModel } from "../model/model.js";

/** One way of calling a tool, with what `explain` and `diff` call it. */
export interface ToolWay extends Way {
  readonly tool: ToolModel;
  readonly name: string;
  /** The record that it acts on, if there is one. */
  readonly record?: string;
}

export function toolWays(tool: ToolModel): ToolWay[] {
  return waysOf(tool).map(({ type, needs }) => {
    const name = type === undefined ? tool.name : `${tool.name} (type ${type})`;
    return { tool, name, type, needs, record: type ?? tool.action.of?.toString() };
  });
}

export function needsText({ needs }: Way): string {
  return needs.join(" and ") || "no cell";
}

export function fieldsReached({ tool }: ToolWay, record: RecordModel): string[] {
  return reachedFields({ ...tool, verb: tool.action.verb }, record);
}
