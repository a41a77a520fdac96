import { walkFields } from "../language/field.js";
import type { Model, ToolModel } from "../model/model.js";
import type { Reason } from "./explanation.js";
import type { SpecLines } from "./spec-lines.js";

const STRICT_ACCEPT = "over HTTP, needs a request that accepts both JSON and an event stream";

/** Where the spec has a request read otherwise than by default. */
export function requestRules({ name, input }: ToolModel, { catalogue }: Model, lines: SpecLines): Reason[] {
  const { ignoredArguments = [], http } = catalogue;
  const dropped = ignoredArguments.filter((argument) => !Object.hasOwn(input.properties ?? {}, argument));
  const declared = lines.draft.tools.find((tool) => tool.name === name)?.input?.fields ?? [];
  return [
    ...[...walkFields(declared)].flatMap(([{ spec, path }, argument]) =>
      spec.keepNull ? { text: `hands null in ${argument} to the handler`, at: lines.at([...path, "keepNull"]) } : [],
    ),
    ...dropped.map((argument) => ({
      text: `drops the argument ${argument}`,
      at: lines.at(["server", "ignoredArguments", ignoredArguments.indexOf(argument)]),
    })),
    ...(http?.strictAccept ? [{ text: STRICT_ACCEPT, at: lines.at(["server", "http", "strictAccept"]) }] : []),
  ];
}
