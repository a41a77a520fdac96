import type { Policy } from "../../runtime/definition/policy.js";
import { fewestScopes } from "../../runtime/policy/scopes.js";
import { walkFields } from "../language/field.js";
import type { Model, ToolModel } from "../model/model.js";
import type { Reason } from "./explanation.js";
import type { SpecLines } from "./spec-lines.js";
import { toolWays } from "./ways.js";

const STRICT_ACCEPT = "over HTTP, needs a request that accepts both JSON and an event stream";

/** Where the spec has a request read otherwise than by default. */
export function requestRules(tool: ToolModel, { catalogue, policy }: Model, lines: SpecLines): Reason[] {
  const { name, input } = tool;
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
    ...scopeRules(tool, policy, lines),
  ];
}

function scopeRules(tool: ToolModel, { oauth }: Policy, lines: SpecLines): Reason[] {
  const scopes = oauth?.scopes;
  if (!scopes) return [];
  return toolWays(tool).flatMap(({ type, needs }) => {
    const enough = Object.keys(scopes).filter((name) => needs.every((cell) => scopes[name]?.includes(cell)));
    const wanted =
      enough.join(" or ") || fewestScopes(scopes, (cells) => needs.every((cell) => cells.has(cell)))?.join(" and ");
    const what = wanted ? `needs the scope ${wanted}` : "cannot be called, since no scope covers it";
    const text = `with a token of the OAuth provider's, ${type ? `for ${type}, ` : ""}${what}`;
    return needs.length > 0 ? { text, at: lines.at(["server", "http", "oauth", "scopes"]) } : [];
  });
}
