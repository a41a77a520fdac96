import type { Cell, Needs, Verb } from "../definition/policy.js";
import { fieldsOf, own, type Schema } from "../schema/schema.js";
import { waysOf } from "./decide.js";
import { VERB_POLICIES, type VerbName } from "./verbs.js";

/** As much of a tool as says which fields it gives access to. */
export interface ToolShape extends Needs {
  readonly name: string;
  readonly verb: VerbName;
  readonly input: Schema;
  readonly output?: Schema;
  readonly eachOf?: string;
}

/** The arguments of one call, or of each item of a tool that takes many. */
export function inputOfOne({ input, eachOf }: Pick<ToolShape, "input" | "eachOf">): Schema {
  return eachOf === undefined ? input : (own(input.properties, eachOf)?.items ?? {});
}

export interface RecordShape {
  readonly name: string;
  readonly fields: Schema;
  readonly titleField?: string;
}

/** The names of a record's own fields that a call of the tool returns, or that it sets. */
export function reachedFields(tool: ToolShape, record: RecordShape): string[] {
  const [{ verb, output = {}, needsByType }, input] = [tool, inputOfOne(tool)];
  const { reaches } = VERB_POLICIES[verb];
  const type = needsByType && record.name;
  return fieldsOf(record.fields)
    .filter(([name, field]) => reaches?.({ name, field, isTitle: name === record.titleField, input, output, type }))
    .map(([name]) => name);
}

/** The role that a tool's result is masked for. With none, every secret is. */
export function revealingRole(verb: VerbName, role: string): string | undefined {
  return VERB_POLICIES[verb].reveals ? role : undefined;
}

/**
 * The tools through which a cell opens its record's fields. A hand-written handler may have rules of its own, which
 * any other way to the record would pass by, so it opens nothing.
 */
export function toolsOfCell<Tool extends ToolShape>(tools: readonly Tool[], verb: Verb, record: string): Tool[] {
  const cell: Cell = `${verb}:${record}`;
  return tools.filter(
    (tool) => VERB_POLICIES[tool.verb].cell === verb && waysOf(tool).some(({ needs }) => needs.includes(cell)),
  );
}
