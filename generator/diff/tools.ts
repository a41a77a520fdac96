import type { ActionModel, Model, ToolModel } from "../model/model.js";
import { TOOL_VERBS } from "../verbs/all-verbs.js";
import { resultChanges } from "./changed-result.js";
import { breaking, type DiffFinding, widening } from "./finding.js";
import { narrowings } from "./narrower-input.js";
import { recordPairs } from "./successors.js";

/** What each tool of the old spec takes, does and returns under the new one. */
export function toolChanges(before: Model, after: Model): DiffFinding[] {
  const tools = new Map(after.tools.map((tool) => [tool.name, tool]));
  const newNames = new Map(recordPairs(before, after).map(({ name, newName }) => [name, newName]));
  return before.tools.flatMap((was) => {
    const [now, subject] = [tools.get(was.name), `tool ${was.name}`];
    if (!now) return breaking(subject, "The tool is removed.");
    const broken = [
      ...actionChanges(was.action, now.action, newNames),
      ...narrowings(was.input, now.input),
      ...outputChanges(was, now),
    ];
    return [
      ...[...new Set(broken)].map((message) => breaking(subject, message)),
      ...confirmChanges(subject, was, now),
      ...(TOOL_VERBS[now.action.verb].widens?.(was, now) ?? []).map((message) => widening(subject, message)),
    ];
  });
}

function confirmChanges(subject: string, { confirm: was }: ToolModel, { confirm: now }: ToolModel): DiffFinding[] {
  if (was && !now) return [widening(subject, "It no longer waits for a person to confirm.")];
  if (now && !was) return [breaking(subject, "It now waits for a person to confirm.")];
  if (was?.by && !now?.by) return [widening(subject, "A client can now confirm it, and not only the console.")];
  return now?.by && !was?.by ? [breaking(subject, "It is now confirmed only in the console.")] : [];
}

function actionChanges(
  was: ActionModel,
  now: ActionModel,
  newNames: ReadonlyMap<string, string | undefined>,
): string[] {
  // The records of a tool over several are values of its `type` argument, and are compared as such.
  const isOtherRecord = typeof was.of === "string" && typeof now.of === "string" && newNames.get(was.of) !== now.of;
  if (was.verb === now.verb && !isOtherRecord) return TOOL_VERBS[now.verb].breaks?.(was, now) ?? [];
  // A tool over no record may do just what the other did, so only its input and output tell.
  return was.of && now.of ? [`It was ${was.verb}: ${was.of}, and is now ${now.verb}: ${now.of}.`] : [];
}

function outputChanges({ output: was }: ToolModel, { output: now }: ToolModel): string[] {
  if (was && now) return resultChanges(was, now);
  if (was) return ["The result is no longer structured."];
  return now ? ["The result is now structured, and no longer content blocks."] : [];
}
