import { isDeepStrictEqual } from "node:util";
import type { Action, Model, ToolModel } from "../model/model.js";
import { resultChanges } from "./changed-result.js";
import { breaking, type Finding, widening } from "./finding.js";
import { narrowings } from "./narrower-input.js";
import { exposures } from "./secrets.js";
import { recordPairs } from "./successors.js";

/** What each tool of the old spec takes, does and returns under the new one. */
export function toolChanges(before: Model, after: Model): Finding[] {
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
      ...handlerWidenings(was, now).map((message) => widening(subject, message)),
    ];
  });
}

function actionChanges(was: Action, now: Action, newNames: ReadonlyMap<string, string | undefined>): string[] {
  if (was.verb === "handler" || now.verb === "handler") return [];
  // The records of a tool over several are values of its `type` argument, and are compared as such.
  const isOtherRecord = typeof was.of === "string" && typeof now.of === "string" && newNames.get(was.of) !== now.of;
  if (was.verb !== now.verb || isOtherRecord)
    return [`It was ${was.verb}: ${was.of}, and is now ${now.verb}: ${now.of}.`];
  if (was.verb !== "list" || now.verb !== "list") return [];
  const refiltered = Object.entries(was.filters).filter(([name, filter]) => {
    const next = Object.hasOwn(now.filters, name) ? now.filters[name] : undefined;
    if (!next || !("choices" in filter && "choices" in next)) return next && !isDeepStrictEqual(filter, next);
    return Object.entries(next.choices).some(
      ([choice, rows]) => Object.hasOwn(filter.choices, choice) && !isDeepStrictEqual(filter.choices[choice], rows),
    );
  });
  return [
    ...(was.order === now.order ? [] : [`Its order was ${was.order}, and is now ${now.order}.`]),
    ...refiltered.map(([name]) => `The filter ${name} now selects other rows.`),
  ];
}

function outputChanges({ output: was }: ToolModel, { output: now }: ToolModel): string[] {
  if (was && now) return resultChanges(was, now);
  if (was) return ["The result is no longer structured."];
  return now ? ["The result is now structured, and no longer content blocks."] : [];
}

/** A record's own secrets are reported once, with the record. */
function handlerWidenings(was: ToolModel, now: ToolModel): string[] {
  if (now.action.verb !== "handler") return [];
  return [
    ...(now.external && !was.external ? ["It is now external, and can call other services."] : []),
    ...(was.action.verb === "handler" ? exposures(was.input, now.input, "input") : []),
    ...exposures(was.output ?? {}, now.output ?? {}, "output"),
  ];
}
