import type { Resource } from "../../runtime/definition/resource.js";
import { filledIn } from "../../runtime/policy/templates.js";
import { allAsTools, resourceAsTool } from "../model/as-tools.js";
import type { Model, PromptModel } from "../model/model.js";
import { accessChanges } from "./access.js";
import { resultChanges } from "./changed-result.js";
import type { DiffFinding } from "./finding.js";
import { breaking, widening } from "./finding.js";
import { narrowings } from "./narrower-input.js";
import { exposures } from "./secrets.js";

/** What becomes of each resource and prompt, and who may use one under just one of the specs. */
export function resourceChanges(before: Model, after: Model): DiffFinding[] {
  const onlyThese = (model: Model): Model => ({
    ...model,
    tools: allAsTools(model).map(({ label, tool }) => ({ ...tool, name: label })),
  });
  return [
    ...(before.resources ?? []).flatMap((was) => changesOfResource(was, before, after)),
    ...(before.prompts ?? []).flatMap((was) => changesOfPrompt(was, after)),
    ...accessChanges(onlyThese(before), onlyThese(after)).map((finding) => ({
      ...finding,
      message: finding.message.replace(/^(Can \w+(?: longer)?) call/, "$1 use").replaceAll("the call", "it"),
    })),
  ];
}

function changesOfResource(was: Resource, before: Model, after: Model): DiffFinding[] {
  const [now, subject] = [after.resources?.find(({ name }) => name === was.name), `resource ${was.name}`];
  if (!now) return [breaking(subject, "The resource is removed.")];
  const [old, next] = [resourceAsTool(was, before).tool, resourceAsTool(now, after).tool];
  const formOf = ({ uri }: Resource): string => filledIn(uri, () => "{}");
  const source = ({ tool }: Resource): string => tool ?? "a file";
  // A tool that has stayed is compared by itself.
  const ofTool =
    was.tool === now.tool
      ? []
      : old.output && next.output
        ? resultChanges(old.output, next.output)
        : [`It was ${source(was)}, and is now ${source(now)}.`];
  return [
    ...(formOf(was) === formOf(now) ? [] : [`Its URI was ${was.uri}, and is now ${now.uri}.`]),
    ...(was.mimeType === now.mimeType
      ? []
      : [`Its type was ${was.mimeType ?? "unset"}, and is now ${now.mimeType ?? "unset"}.`]),
    ...ofTool,
  ].map((message) => breaking(subject, message));
}

function changesOfPrompt(was: PromptModel, after: Model): DiffFinding[] {
  const [now, subject] = [after.prompts?.find(({ name }) => name === was.name), `prompt ${was.name}`];
  if (!now) return [breaking(subject, "The prompt is removed.")];
  return [
    ...[...new Set(narrowings(was.input, now.input))].map((message) => breaking(subject, message)),
    ...exposures(was.input, now.input, "input").map((message) => widening(subject, message)),
  ];
}
